"""The values that a template prints, and the basic escapes that each language uses for them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pooldocs.base.regex import regex

Escape = Callable[[str], str]
"""A function that escapes a value for one position in a file, or raises ValueError if that is impossible."""

Escaper = Callable[[str, Sequence[int]], Iterable[Escape]]
"""A function that takes a file with a blank for each value, and the blanks' offsets, and gives each one's escape."""

PLAIN = regex(r"(?a)[\w@%+=:,./-]+")
_BLANK = "\N{MIDDLE DOT}"  # this character has no meaning in any of the languages


class Written(str):
    """Text that is already valid code in certain languages, so that files in those languages take it unescaped."""

    languages: tuple[str, ...]

    def __new__(cls, text: str, *languages: str) -> "Written":
        written = super().__new__(cls, text)
        written.languages = languages
        return written


class ShellPath(str):
    """A path whose `~` and variables a shell is meant to expand."""


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    is_number: bool = False
    written_in: tuple[str, ...] = ()

    @property
    def is_path(self) -> bool:
        return isinstance(self.text, ShellPath)

    @classmethod
    def of(cls, thing: object) -> "Value":
        languages = thing.languages if isinstance(thing, Written) else ()
        text = thing if isinstance(thing, ShellPath) else str(thing)
        return cls(text, type(thing) in (int, float, bool), languages)


def with_blanks(parts: Iterable[str | Value]) -> tuple[str, list[int]]:
    """Return the author's text with one blank character for each value, and the offsets of the blanks."""
    pieces, offsets, length = [], [], 0
    for part in parts:
        if isinstance(part, Value):
            offsets.append(length)
        pieces.append(_BLANK if isinstance(part, Value) else part)
        length += len(pieces[-1])
    return "".join(pieces), offsets


def only(pattern: str) -> Escape:
    """Return an escape for a position that has no escaping: it refuses each value that does not match the pattern."""

    def escape(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(value)
        return value

    return escape


plain = only(PLAIN.pattern)
one_line = only(r"[^\n\r]*")
in_comment = only(r"[^\n\r]*(?<!\\)")  # a final backslash could join the next line to the comment


def backslashed(value: str, special: str) -> str:
    return re.sub(f"[{re.escape(special)}]", r"\\\g<0>", value)


def by_line(choose: Callable[[str, str], Escape]) -> Escaper:
    """Return an escaper that chooses each escape from the text before and after the value on its continued line."""

    def escapes(text: str, offsets: Sequence[int]) -> Iterator[Escape]:
        line_ends = (found.start() for found in re.finditer(r"(?<!\\)\n|\Z", text))
        start, end = 0, next(line_ends)
        for offset in offsets:
            while end < offset:
                start, end = end + 1, next(line_ends)
            yield choose(text[start:offset], text[offset + 1 : end])

    return escapes
