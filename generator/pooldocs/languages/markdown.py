"""Finds the code and comments in Markdown, and escapes the values that are written into it."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pooldocs.base.regex import regex
from pooldocs.languages.values import Value, with_blanks

# Each alternative begins with a fixed character, which lets `re` skip quickly over the prose between them.
_VERBATIM = regex(
    r"\n[ \t>]*+(?P<fence>`{3,}|~{3,})[ {.]*(?P<language>\w*)[^`\n]*\n(?:.*\n)*?[ \t>]*+(?P=fence)[ \t]*$"
    r"|`(?<![`\\]`)(?P<more_ticks>`*)(?:[^\n]|\n(?!\n))*?[^`]`(?P=more_ticks)(?!`)"
    r"|<!--(?s:.*?)-->",
    re.MULTILINE,
)
_INCLUDE = regex(r"^[ \t]*+;*+-++8<-[^\r\n]*", re.MULTILINE)
_SPECIAL = regex(
    r"""[\\`*\[\]<>&|{}"~^$#]"""
    r"|(?<![^\W_])_|_(?![^\W_])"  # an underscore inside a word is harmless
    r"|(?:^|(?<=^ ))(?:[-+=!:]|\d(?=\d*[.)] ))"  # what would begin a list or a block
    r"|(?<=[-+=:])[-+=]"
)


class Stretch(NamedTuple):
    kind: Literal["prose", "fence", "code", "comment"]
    text: str
    start: int
    language: str = ""  # only a fenced block has one

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def stretches(markdown: str) -> Iterator[Stretch]:
    """Split the whole text into prose, fenced blocks, code spans and HTML comments."""
    done = 0
    for found in _VERBATIM.finditer(f"\n{markdown}"):  # the first line must also follow a newline
        start, end = found.start() - (not found["fence"]), found.end() - 1
        yield Stretch("prose", markdown[done:start], done)
        if found["fence"]:
            yield Stretch("fence", markdown[start:end], start, found["language"])
        else:
            yield Stretch("code" if markdown[start] == "`" else "comment", found[0], start)
        done = end
    yield Stretch("prose", markdown[done:], done)


def fences(markdown: str) -> list[Stretch]:
    return [stretch for stretch in stretches(markdown) if stretch.kind == "fence"]


def only_prose(markdown: str) -> str:
    """Return the text without its code and comments. The line numbers stay the same."""
    return "".join(each.text if each.kind == "prose" else "\n" * each.text.count("\n") for each in stretches(markdown))


def as_text(value: object) -> str:
    """Escape a value for prose. Entities are used because, unlike backslashes, they work in tab titles and HTML."""
    return _SPECIAL.sub(lambda special: f"&#{ord(special[0])};", re.sub(r"\s+", " ", str(value)))


def _ticks_around(text: str, fewest: int) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(longest + 1, fewest)


def as_code(value: object) -> str:
    text = " ".join(str(value).splitlines())
    ticks = _ticks_around(text, 1)
    return f"{ticks} {text} {ticks}" if len(ticks) > 1 or text.endswith("\\") or not text else f"`{text}`"


def as_message(text: str) -> str:
    """Escape a message. The parts between backticks become code, and the rest stays text."""
    return "".join((as_code if n % 2 else as_text)(piece) for n, piece in enumerate(text.split("`")) if piece)


def as_table(rows: Sequence[Sequence[str]]) -> str:
    """Return a table of cells that are already Markdown. The first row has the headings."""
    headings, *body = rows
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *body])


def _without_includes(text: str) -> str:
    """Add a space to each `--8<--` line, since pymdownx.snippets would otherwise obey it even in a code block."""
    return _INCLUDE.sub(r"\g<0> ", text) if "8<" in text else text


def as_fence(text: str, attributes: str) -> str:
    text, ticks = _without_includes(text), _ticks_around(text, 3)
    return f"{ticks} {{ {attributes} }}\n" + text.removesuffix("\n") + f"\n{ticks}"


def _with_values(stretch: Stretch, values: list[tuple[int, Value]]) -> str:
    pieces, done = [], 0
    for offset, value in values:
        if stretch.kind in ("fence", "code"):
            written = _without_includes(value.text.replace("\n", " "))
        else:
            written = value.text if "markdown" in value.written_in else as_text(value.text)
        pieces += [stretch.text[done : offset - stretch.start], written]
        done = offset - stretch.start + 1
    text = "".join(pieces) + stretch.text[done:]
    if stretch.kind == "code" and values:  # a value's own backticks may need a longer run around them
        ticks = len(stretch.text) - len(stretch.text.lstrip("`"))
        return as_code(text[ticks:-ticks].strip())
    return text


def filled(parts: Sequence[str | Value]) -> str:
    """Return the Markdown with each value escaped for its position."""
    text, offsets = with_blanks(parts)
    if not offsets:
        return text
    waiting = list(zip(offsets, (part for part in parts if isinstance(part, Value)), strict=True))[::-1]
    pieces = []
    for stretch in stretches(text):
        inside = []
        while waiting and waiting[-1][0] < stretch.end:
            inside.append(waiting.pop())
        pieces.append(_with_values(stretch, inside) if inside else stretch.text)
    return "".join(pieces)
