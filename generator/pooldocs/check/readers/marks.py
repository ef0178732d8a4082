"""Finds the marks of a plain page: comments such as `pooldocs: run`, each on a line of its own."""

import re
from collections.abc import Iterator, Sequence

from pooldocs.base.regex import regex
from pooldocs.check.readers.page import indent_of
from pooldocs.tutorial import Document

_MARK = regex(
    r"(?P<margin>[\s>]*+(?:(?:[-*+:]|\d{1,3}[.)]|#\.)\s++)*+)(?P<comment><!--|%|\.\.(?=\s))\s*+"
    r"pooldocs\s*+:\s*+(?P<word>[a-z]++)\b(?P<arguments>.{0,2000}?)(?:-->)?\s*+",
    re.IGNORECASE,
)
_HOLDS_BLOCKS = regex(r"\s*(?:[-*+:] |\d{1,3}[.)] |!!!|\?\?\?|===|\[\^|<[a-z]|:::|`{3,}\{)")


def _indented_code(lines: Sequence[str]) -> Iterator[int]:
    """Yield the index of each line that Markdown shows as code, and not as the content of a list, note or tab."""
    parents = [""]  # the nearest line above at each smaller indentation
    for index, line in enumerate(line.expandtabs(4) for line in lines):
        if line.strip():
            while len(parents) > 1 and indent_of(parents[-1]) >= indent_of(line):
                parents.pop()
            if indent_of(line) - indent_of(parents[-1]) >= (8 if _HOLDS_BLOCKS.match(parents[-1]) else 4):
                yield index
            parents.append(line)


def marks_in(document: Document) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield each mark that is a comment of the page, with the number of its line."""
    naming = [index for index, line in enumerate(document.lines) if "pooldocs" in line.lower()]
    shown = document.shown.split("\n") if naming else []
    in_comments = (index for index in naming if "pooldocs" not in shown[index].lower())
    marks = [(index, mark) for index in in_comments if (mark := _MARK.fullmatch(document.lines[index]))]
    code = set(_indented_code(document.lines)) if marks else set()
    yield from ((index + 1, mark) for index, mark in marks if mark["comment"] == ".." or index not in code)
