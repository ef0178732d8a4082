"""Regular expressions that are compiled when they are first used."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use this for a module's constants: a check or a build imports hundreds of patterns, and needs few of them.

    The result has the methods of a pattern. The functions of `re` do not take it as an argument."""
    return cast(re.Pattern[str], _Uncompiled(pattern, flags))
