"""What one opening of a site may take over from the one before."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """The results of pure functions. Each is kept only while every opening asks for it again, so nothing piles up."""

    def __init__(self) -> None:
        self._asked: dict[Hashable, Any] = {}
        self._earlier: dict[Hashable, Any] = {}

    def call(self, function: Callable[..., T], *arguments: Hashable) -> T:
        key = function, arguments
        if key not in self._asked:
            self._asked[key] = self._earlier.pop(key) if key in self._earlier else function(*arguments)
        result: T = self._asked[key]
        return result

    def forget_unused(self) -> None:
        """Drops what has not been asked for since the last time."""
        self._earlier, self._asked = self._asked, {}
