"""An author marks a deliberate case with `pooldocs: allow CODE` in a comment. This is the one reader of those."""

import difflib
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.regex import regex
from pooldocs.tutorial import Document

CODES = frozenset(code.value for code in Code)

_WORD = r"[a-z]\w*(?:-\w+)*"
_COMMENT = regex(rf"pooldocs: *(?P<verb>allow\w*(?:-\w+)*)(?P<words>(?:[ ,]+{_WORD})*)", re.IGNORECASE)
_LONGEST_PARAGRAPH = 200  # lines


class Allowance(NamedTuple):
    line: int
    codes: list[str]  # as written; without any, every code is allowed
    lines: range  # the lines that it covers

    def covers(self, finding: Finding) -> bool:
        return finding.line in self.lines and (finding.code in self.codes or not self.codes)


def _covered_lines(line: int, document: Document, shown: str) -> range:
    """A comment covers its own line and the next. Alone on a line of a page, it covers the next paragraph or block."""
    lines, is_alone = document.lines, not shown.strip(" >") or shown.lstrip().startswith("{#")
    if not (is_alone and document.prose):
        return range(1 if line == 2 and not document.prose else line, line + 2)  # line 1 of a script is its `#!`
    end = line
    while end < len(lines) and not lines[end].strip(" >\t"):
        end += 1
    while end < min(len(lines), line + _LONGEST_PARAGRAPH) and lines[end].strip(" >\t"):
        end += 1
    return range(line, max([end + 1, *(block.stop for block in document.blocks if line < block.start <= end)]))


def nearest_code(word: str) -> str | None:
    return next(iter(difflib.get_close_matches(word[:60], CODES, n=1, cutoff=0.8)), None)


def _codes(comment: re.Match[str]) -> list[str]:
    """The first word is meant as a code. A later word that is not like any code begins the author's reason."""
    verb, words = comment["verb"].lower(), comment["words"].lower().replace(",", " ").split()
    if verb not in ("allow", "allow-file"):
        return [verb]
    return [*words[:1], *itertools.takewhile(lambda word: word in CODES or nearest_code(word), words[1:])]


def allowances_in(document: Document) -> Iterator[Allowance]:
    """A comment between backticks is only quoted, and does not count."""
    for number, (line, shown) in enumerate(zip(document.lines, document.shown.split("\n"), strict=False), 1):
        if "pooldocs:" in line.lower() and (found := _COMMENT.search(line)) and not _is_quoted(found):
            is_whole = found["verb"].lower() == "allow-file"
            covered = range(1, len(document.lines) + 1) if is_whole else _covered_lines(number, document, shown)
            yield Allowance(number, _codes(found), covered)


def _is_quoted(found: re.Match[str]) -> bool:
    return len(re.findall("`+", found.string[: found.start()])) % 2 == 1 and "`" in found.string[found.end() :]


def without_allowed(findings: Iterable[Finding], document_of: Callable[[str], Document | None]) -> list[Finding]:
    """`document_of` gives the text of a finding's file, or None if that cannot be read."""
    kept = []
    for same in grouped(findings, lambda finding: finding.file):
        document = document_of(same[0].file)
        allowances = list(allowances_in(document)) if document else []
        kept += [finding for finding in same if not any(allowance.covers(finding) for allowance in allowances)]
    return kept


def how_to_allow(code: Code) -> str:
    where = "on this line, or above its paragraph or table"
    return f"If it is deliberate, put `pooldocs: allow {code}` in a comment {where}."
