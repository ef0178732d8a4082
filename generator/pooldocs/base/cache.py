"""Keeps the results of pure functions from one build of a site to the next."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from pooldocs.base.findings import Finding

if TYPE_CHECKING:
    from pooldocs.base.passed import Passed

T = TypeVar("T")


class Cache:
    """A result is kept only while every build asks for it again, so the cache does not grow."""

    def __init__(self) -> None:
        self._asked: dict[Hashable, Any] = {}
        self._earlier: dict[Hashable, Any] = {}
        self.passed: Passed | None = None  # set while a site is opened

    def call(self, function: Callable[..., T], *arguments: Hashable) -> T:
        key = function, arguments
        if key not in self._asked:
            self._asked[key] = self._earlier.pop(key) if key in self._earlier else function(*arguments)
        result: T = self._asked[key]
        return result

    def check(self, content: object, check: Callable[[], list[Finding]]) -> list[Finding]:
        """Return the findings of a check. It is not run if this content passed it in an earlier build."""
        return self.passed.unless_passed(content, check) if self.passed else check()

    def forget_unused(self) -> None:
        """Drop the results that were not asked for since the previous call."""
        self._earlier, self._asked = self._asked, {}
