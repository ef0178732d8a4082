"""A value that a template prints, and the small escapes from which each language builds its own."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

Escape = Callable[[str], str]
"""Writes a value for one spot of a file. Raises ValueError if the spot cannot hold it."""

Escaper = Callable[[str, Sequence[int]], Iterable[Escape]]
"""Takes a file with a blank for each value, and the blanks' offsets. Gives the escape for each."""

PLAIN = re.compile(r"[\w@%+=:,./-]+", re.ASCII)
_BLANK = "\N{MIDDLE DOT}"  # means nothing in any of our languages


class Written(str):
    """Text that is already written in these languages, so that a file in one of them takes it as it is."""

    languages: tuple[str, ...]

    def __new__(cls, text: str, *languages: str) -> "Written":
        written = super().__new__(cls, text)
        written.languages = languages
        return written


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    is_number: bool = False
    written_in: tuple[str, ...] = ()

    @classmethod
    def of(cls, thing: object) -> "Value":
        languages = thing.languages if isinstance(thing, Written) else ()
        return cls(str(thing), type(thing) in (int, float, bool), languages)


def with_blanks(parts: Iterable[str | Value]) -> tuple[str, list[int]]:
    """The author's own text with one character for each value, and the offsets of those."""
    pieces, offsets, length = [], [], 0
    for part in parts:
        if isinstance(part, Value):
            offsets.append(length)
        pieces.append(_BLANK if isinstance(part, Value) else part)
        length += len(pieces[-1])
    return "".join(pieces), offsets


def only(pattern: str | re.Pattern[str]) -> Escape:
    """For a spot that has no escapes."""

    def escape(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(value)
        return value

    return escape


plain = only(PLAIN)
one_line = only(r"[^\n\r]*")
in_comment = only(r"[^\n\r]*(?<!\\)")  # a last backslash may join the next line to it


def backslashed(value: str, special: str) -> str:
    return re.sub(f"[{re.escape(special)}]", r"\\\g<0>", value)


def by_line(choose: Callable[[str, str], Escape]) -> Escaper:
    """For a language in which the text before and after a value, on its continued line, tells where it stands."""

    def escapes(text: str, offsets: Sequence[int]) -> Iterator[Escape]:
        line_ends = (found.start() for found in re.finditer(r"(?<!\\)\n|\Z", text))
        start, end = 0, next(line_ends)
        for offset in offsets:
            while end < offset:
                start, end = end + 1, next(line_ends)
            yield choose(text[start:offset], text[offset + 1 : end])

    return escapes
