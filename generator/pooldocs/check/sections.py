"""A plain page's sections, and the parts of it that may name what is gone."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pooldocs.base.regex import regex
from pooldocs.check.readers.page import indent_of
from pooldocs.pool.inventory import Pool

_HEADING = regex(r"^(?:#+ .*|(?:\.\. _.*\n\n)?.+\n(?:={4,}|-{4,}|\^{4,}|~{4,})$)", re.MULTILINE)
_MONTH = r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = regex(rf"\b20\d\d-[01]\d-[0-3]\d|(?:{_MONTH} \d\d?[^\n]{{0,20}}|\d(?:st|nd|rd|th|\.)? {_MONTH},?) 20\d\d\b")
_STILL_HOLDS = regex(r"(?i)\b(?:updated|as of|since|modified|revised|reviewed)\b")
_ENTRIES_OF_A_LOG = 3
WAS_RETIRED = regex(
    r"retired|decommission|phased out|end.of.life|no longer (?:(?:be )?available|exists?|in service|offered)"
    r"|\b(?:was|were|been|being) (?:\w+ )?(?:removed|replaced|renamed|shut down)"
    r"|\b(?:is|are) (?:now |long )?gone\b|\bnot exist any ?(?:more|longer)",
    re.IGNORECASE,
)
_CALLED_RETIRED = regex(
    r"(?:retired|decommissioned|former(?:ly)?|previously|renamed from|no longer ha(?:s|ve))"
    r"\W+(?:(?!by|with|use)\w+\W+){0,3}$",
    re.I,
)
_INTRODUCES_WHAT_IS_GONE = regex(rf"(?!.*\b(?:use|instead|by|with|replacements?)\b).*(?:{WAS_RETIRED.pattern})", re.I)
_TITLE_OF_WHAT_IS_GONE = regex(r"(?im)^\W*(?:retired|decommissioned)\b|\b(?:decommissioning|(?:is|are) gone)\W*$")
_BULLET = regex(r"\s*[-*+] ")
_ITEM = regex(r"\s|[-*+|]|\d+\. ")
_END_OF_SENTENCE = regex(r"[.;!?] ")
_OPENS_A_TABLE = regex(r"(?im)^ *+(?:[-=+][-=+ ]*+|:[\w-]+:.*|(?:</?t(?:able|head|body|r)\b[^<>]*> *)++)$")
_NEAR = 200  # characters
_LINES_ABOVE = 10  # in which a table's caption is looked for


class Section(NamedTuple):
    """Up to the next heading of any level."""

    heading: str
    text: str
    lines: range


def sections_of(prose: str) -> Iterator[Section]:
    headings, line, counted_to = list(_HEADING.finditer(prose)), 1, 0
    ends = [*(heading.start() for heading in headings[1:]), len(prose) + 1]
    for heading, end in zip(headings, ends, strict=False):
        line, counted_to = line + prose.count("\n", counted_to, heading.start()), heading.start()
        last = line + prose.count("\n", heading.start(), end - 1)
        yield Section(heading[0], prose[heading.end() : end], range(line, last + 1))


@dataclass(frozen=True)
class Outline:
    """Finds what stands above a line of a page."""

    prose: str

    @cached_property
    def _lines(self) -> list[str]:
        return self.prose.split("\n")

    @cached_property
    def _sections(self) -> list[Section]:
        return [Section("", "", range(1, 1)), *sections_of(self.prose)]

    def titles_above(self, line: int) -> list[str]:
        """Return the caption or the sentence that introduces the table in this line, and then its section's heading."""
        section = self._sections[bisect_right(self._sections, line, key=lambda each: each.lines.start) - 1]
        above = "\n".join(self._lines[max(line - _LINES_ABOVE, section.lines.start) - 1 : line - 1])
        paragraph = " ".join(_OPENS_A_TABLE.sub("", above).rstrip().rpartition("\n\n")[2].split())
        return [_END_OF_SENTENCE.split(paragraph)[-1][-_NEAR:].lower(), section.heading[:_NEAR].lower()]


def _lists_of_what_is_gone(lines: Sequence[str]) -> Iterator[int]:
    """Yield the lines of each list or table that a line such as "These partitions were removed:" introduces."""
    least_indent: int | None = None  # of the lines that belong to the list
    for number, line in enumerate(lines, 1):
        is_title = _TITLE_OF_WHAT_IS_GONE.match(line) and len(line.split()) <= 3
        if is_title or line.rstrip("* ").endswith(":"):
            is_about_it = is_title or _INTRODUCES_WHAT_IS_GONE.match(_END_OF_SENTENCE.split(line)[-1])
            is_item = bool(_BULLET.match(line))
            least_indent = indent_of(line) + is_item if is_about_it else None
        elif line.strip() and least_indent is not None and _ITEM.match(line) and indent_of(line) >= least_indent:
            yield number
        elif line.strip():
            least_indent = None


def _calls_its_subject_retired(section: Section) -> bool:
    """Tell whether the section's first sentence says that the thing which its heading names is gone."""
    sentence = _END_OF_SENTENCE.split(section.text[:_NEAR])[0]
    subjects = {"it", "they", "this", "these", *re.findall(r"\w+", section.heading.lower())}
    first = next((word for word in re.findall(r"\w+", sentence.lower()) if word != "the"), "")
    return first in subjects and bool(WAS_RETIRED.search(sentence))


def lines_about_the_past(prose: str) -> set[int]:
    """Return the entries of a log, such as news or a table of past talks, and the lists and headings of what is gone.

    A log has several headings with a day, or several rows that begin with one."""
    lines, sections = prose.split("\n"), list(sections_of(prose))
    entries = [each.lines for each in sections if _DAY.search(each.heading) and not _STILL_HOLDS.search(each.heading)]
    rows = [range(n, n + 1) for n, line in enumerate(lines, 1) if _DAY.match(line.lstrip(' |*-"'))]
    parts = [part for log in (entries, rows) if len(log) >= _ENTRIES_OF_A_LOG for part in log]
    parts += (each.lines for each in sections if _TITLE_OF_WHAT_IS_GONE.search(each.heading))
    parts += (each.lines[:1] for each in sections if _calls_its_subject_retired(each))
    return {*_lists_of_what_is_gone(lines), *(line for part in parts for line in part)}


def is_about_elsewhere(name: str, line: str, own: Sequence[Pool], pools: Sequence[Pool]) -> bool:
    """Return whether the name's sentence says that it is gone, or its line names a pool that is not the page's own."""
    before, _, after = line.partition(name)
    before, after = _END_OF_SENTENCE.split(before[-_NEAR:])[-1], _END_OF_SENTENCE.split(after[:_NEAR])[0]
    others = (re.escape(pool.name) for pool in pools if pool not in own)
    is_said_to_be_gone = bool(_CALLED_RETIRED.search(before) or WAS_RETIRED.search(after))
    return is_said_to_be_gone or any(re.search(rf"(?i)\b{other}\b", line) for other in others)
