"""The marks `pooldocs: table NAME` and `pooldocs: end`, and the lines that belong between them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding, Mistake
from pooldocs.base.regex import regex
from pooldocs.base.wording import printable, suggestion
from pooldocs.check.readers.marks import marks_in
from pooldocs.pool.inventory import Pool
from pooldocs.tutorial import Document

_POOL = regex(r"\bpool *= *(\S*)", re.IGNORECASE)
_LAYOUT = regex(r"(?<=\|) *+(?::?-++:?)? *+|(?<=\S) ++(?=\|)|\s++$")


def _margin(mark: re.Match[str]) -> str:
    """Return what the lines below the mark begin with. A list's bullet becomes spaces."""
    return re.sub(r"[^\s>]", " ", mark["margin"])


class MarkedTable(NamedTuple):
    start: int  # the line of the first mark
    end: int  # the line of the end mark
    mark: re.Match[str]

    @property
    def name(self) -> str:
        return printable(_POOL.sub("", self.mark["arguments"]))

    def wanted_lines(self, pools: Sequence[Pool], all_pools: Sequence[Pool]) -> list[str]:
        """Return the lines between the marks. `pools` are those that the page may be about. Raises Mistake."""
        if chosen := _POOL.search(self.mark["arguments"]):
            name = chosen[1].strip("\"'")
            if not (pools := [pool for pool in all_pools if pool.name == name]):
                fix = suggestion(name, map(str, all_pools), "pools")
                raise Mistake(f"The inventory has no pool `{name}`.", fix, Code.BAD_MARK, subject=name)
        from pooldocs.check.tables.writing import as_markdown, as_rst, rows_for  # slow to import, and seldom needed

        write = as_rst if self.mark["comment"] == ".." else as_markdown
        margin = _margin(self.mark)
        return [(margin + line).rstrip() for line in ("", *write(rows_for(self.name, pools)), "")]

    def has_lines(self, wanted: Sequence[str], document: Document) -> bool:
        """Return whether the table is up to date. A formatter may have aligned its columns."""
        present = document.lines[self.start : self.end - 1]
        return [_LAYOUT.sub("", line) for line in present] == [_LAYOUT.sub("", line) for line in wanted]


def marked_tables(document: Document) -> tuple[list[MarkedTable], list[Finding]]:
    """Return the page's tables, and a finding for each mark that lacks its partner."""
    tables, findings = [], []
    marks = [(line, mark) for line, mark in marks_in(document) if mark["word"].lower() in ("table", "end")]
    is_end = [mark["word"].lower() == "end" for _, mark in marks]
    for index, (line, mark) in enumerate(marks):
        if is_end[index] and (index == 0 or is_end[index - 1]):
            message, fix = "This end mark has no `pooldocs: table` above it.", "Add that mark, or remove this one."
            findings.append(Finding(Code.BAD_MARK, document.path, line, message, fix, kind="no-start"))
        elif not is_end[index] and is_end[index + 1 : index + 2] == [True]:
            tables.append(MarkedTable(line, marks[index + 1][0], mark))
        elif not is_end[index]:
            end = f"{mark['comment']} pooldocs: end{' -->' if mark['comment'] == '<!--' else ''}"
            message, fix = "This table has no end mark.", f"Put `{end}` on a line of its own below the table."
            findings.append(Finding(Code.BAD_MARK, document.path, line, message, fix, kind="no-end"))
    return tables, findings
