"""Finds the tables of a page: in Markdown, MyST, reStructuredText and HTML, and in the output that it shows."""

import csv
import html
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pooldocs.base.grouping import grouped
from pooldocs.base.regex import regex
from pooldocs.check.readers.page import indent_of
from pooldocs.check.readers.transcripts import PROMPT
from pooldocs.tutorial import Document

_LONGEST_CELL = 300
_MOST_HEADINGS = 30
_CLUSTER_HEADINGS = ("cluster", "clusters", "system", "systems")
_MARKUP = regex(r"</?[a-z]+\b[^<>]*>|\]\([^()]*\)|\[\^\w+\]|\{:[^{}]*\}|:\w+:(?=`)|\{\w+\}(?=`)|[`*\\]|\b_+|_+\b")
_LINK = regex(r"\[([^\[\]]*)\]\([^()]*\)")
_TYPOGRAPHY = str.maketrans("\u2010\u2011\u2013\u2014\xd7", "----x")

_PIPE_RULE = regex(r"[ >]*+(?=.*\|)(?=.*-)[-|: ]++")
_BAR = regex(r"(?<!\\)\|")
_GRID_RULE = regex(r" *+\+[-=][-=+]++ *+")
_SIMPLE_RULE = regex(r" *+=++(?: ++=++)++ *+")
_DIRECTIVE = regex(r" *+(?:\.\. +(list|csv)-table::|(?:`{3,}|:{3,})\{(list|csv)-table\})")
_MAY_BEGIN = regex(r"^[ >]*+(?:[-|:+=][-|:+= ]{2,}+$|[.`:][.`: {]++(?:list|csv)-table)", re.MULTILINE)
_LIST_CELL = regex(r" *+([-*+] ++)?[-*+](?: ++|$)")
_HTML_TABLE = regex(r"<table\b.{0,200000}?(?=</?table\b)", re.IGNORECASE | re.DOTALL)
_HTML_CELL = regex(r"<tr\b|<t[dh]\b([^<>]*)>(.*?)(?=</?t[dhr]\b|\Z)", re.IGNORECASE | re.DOTALL)
_OUTPUT_HEADING = regex(r"PARTITION|NODELIST|HOSTNAMES|QOS|Partition|MaxWall")
_ONLY_HEADINGS = regex(r"[\s|]*+(?:[A-Z][\w:/()%-]*+[\s|]*+|\(REASON\)\s*+){2,}")
_SINFO_HEADINGS = ("PARTITION", "AVAIL", "TIMELIMIT", "NODES", "STATE", "NODELIST")
_SINFO_ROW = regex(r" *+([\w.-]++\*?) ++(up|down) ++([\d:-]{4,}|infinite) ++(\d++) ++(\S++) *+(\S*+) *+")


@dataclass(frozen=True)
class Cell:
    line: int
    written: str

    @cached_property
    def text(self) -> str:
        """What a reader sees, without markup."""
        if self.written.isalnum():
            return self.written[:_LONGEST_CELL]
        unmarked = _MARKUP.sub("", _LINK.sub(r"\1", re.sub(r"<br */?>|\|br\|", " ", self.written[:_LONGEST_CELL])))
        return " ".join(html.unescape(unmarked).translate(_TYPOGRAPHY).split())


Row = Sequence[Cell]


@dataclass(frozen=True)
class Table:
    """Every row is as long as the first, which holds the headings. A row with merged cells is left empty."""

    rows: Sequence[Row]
    is_output: bool = False  # of a command such as sinfo or squeue
    is_turned: bool = False  # the page has these headings in the first column

    @cached_property
    def headings(self) -> list[str]:
        return [cell.text.lower() for cell in self.rows[0]]

    @property
    def body(self) -> Sequence[Row]:
        return self.rows[1:]

    @property
    def both_ways(self) -> list["Table"]:
        """A short table may have its headings in the first column."""
        return (
            [self]
            if self.is_output or len(self.rows) > _MOST_HEADINGS
            else [self, Table(list(zip(*self.rows, strict=True)), is_turned=True)]
        )

    def about(self, clusters: Collection[str]) -> "Table":
        """Return it with the rows emptied that a column such as `Cluster` gives to other clusters than these."""
        column = next((index for index, heading in enumerate(self.headings) if heading in _CLUSTER_HEADINGS), None)
        if column is None or len({row[column].text for row in self.body}) < 2:
            return self
        ours = re.compile(rf"(?i)\b(?:all|any|both|{'|'.join(map(re.escape, clusters))})\b|^\*$")
        rows, cluster = [self.rows[0]], ""
        for row in self.body:
            cluster = row[column].text or row[column].written or cluster
            rows.append(row if ours.search(cluster) else [Cell(row[0].line, "")] * len(row))
        return replace(self, rows=rows)


def _even(rows: Sequence[Row]) -> list[Row]:
    rows = [row for row in rows if row]
    return [row if len(row) == len(rows[0]) else [Cell(row[0].line, "")] * len(rows[0]) for row in rows]


def _between_bars(line: str) -> list[str]:
    return _BAR.split(line.strip(" >").removeprefix("|").removesuffix("|"))


def _pipe_rows(lines: Sequence[str], rule: int) -> Iterator[Row]:
    width = len(_between_bars(lines[rule - 1]))
    for index in itertools.chain([rule - 1], range(rule + 1, len(lines))):
        if "|" not in lines[index]:
            return
        texts = _between_bars(lines[index])
        yield [Cell(index + 1, text.strip()) for text in texts + [""] * (width - len(texts))]


def _joined(first: int, pieces: Sequence[Sequence[str]]) -> Row:
    """Return one row from the cells of its several lines."""
    return [Cell(first + 1, " ".join(column).strip()) for column in zip(*pieces, strict=False)]


def _grid_cells(line: str, rule: str) -> list[str]:
    """A bar inside a cell begins a line of text, and is no border."""
    borders = [index for index, sign in enumerate(rule) if sign == "+"]
    if not all(line[index : index + 1] == "|" for index in borders):
        return _between_bars(line)
    return [line[start + 1 : end].replace("|", " ") for start, end in itertools.pairwise(borders)]


def _grid_rows(lines: Sequence[str], top: int) -> Iterator[Row]:
    own = itertools.takewhile(lambda index: lines[index].lstrip().startswith(("+", "|")), range(top, len(lines)))
    for is_rule, group in itertools.groupby(own, lambda index: bool(re.search(r"\+[-=]{2}", lines[index]))):
        if not is_rule:
            indexes = list(group)
            yield _joined(indexes[0], [_grid_cells(lines[index], lines[top]) for index in indexes])


def _simple_rows(lines: Sequence[str], top: int) -> Iterator[Row]:
    starts = [found.start() for found in re.finditer("=+", lines[top])]
    rows: list[tuple[int, list[list[str]]]] = []
    for index in range(top + 1, len(lines)):
        texts = [lines[index][start:end].strip() for start, end in itertools.zip_longest(starts, starts[1:])]
        if _SIMPLE_RULE.fullmatch(lines[index]):
            if not "".join(lines[index + 1 : index + 2]).strip():
                break
        elif texts[0].strip("-") or not rows:
            rows.append((index, [texts]))
        elif not texts[0]:
            rows[-1][1].append(texts)
    return (_joined(*row) for row in rows)


def _content(lines: Sequence[str], opener: int) -> Iterator[tuple[int, str]]:
    """Yield the lines of a directive, with their numbers."""
    is_rst, indent = lines[opener].lstrip().startswith(".."), indent_of(lines[opener])
    for index in range(opener + 1, len(lines)):
        if line := lines[index].rstrip():
            if indent_of(line) <= indent if is_rst else line.lstrip().startswith(("```", ":::")):
                return
            yield index + 1, line


def _list_rows(lines: Sequence[str], opener: int) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    column = 0
    for number, line in _content(lines, opener):
        bullet = _LIST_CELL.match(line)
        if bullet and bullet[1] and (not rows or indent_of(line) < column):
            rows.append([Cell(number, line[bullet.end() :])])
            column = bullet.end(1)
        elif bullet and rows and indent_of(line) == column:
            rows[-1].append(Cell(number, line[bullet.end() :]))
        elif rows and len(rows[-1][-1].written) < _LONGEST_CELL:
            rows[-1][-1] = Cell(rows[-1][-1].line, f"{rows[-1][-1].written} {line.strip()}")
    return rows


def _csv_rows(lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    for number, line in lines:
        if not (text := line.strip().removeprefix(":header:").strip()).startswith(":"):
            yield [Cell(number, each) for each in next(csv.reader([text[:10_000]], skipinitialspace=True))]


def _rows_at(lines: Sequence[str], index: int) -> list[Row]:
    line, below = lines[index], "".join(lines[index + 1 : index + 2]).strip()
    if directive := _DIRECTIVE.match(line):
        return list(_list_rows(lines, index) if "list" in directive.groups() else _csv_rows(_content(lines, index)))
    if _GRID_RULE.fullmatch(line) and below.startswith("|"):
        return list(_grid_rows(lines, index))
    if _SIMPLE_RULE.fullmatch(line) and below.strip("= "):
        return list(_simple_rows(lines, index))
    return list(_pipe_rows(lines, index)) if index and _PIPE_RULE.fullmatch(line) else []


def _marked_up(prose: str) -> Iterator[Sequence[Row]]:
    lines, index, counted_to, done = prose.split("\n"), 0, 0, -1
    for found in _MAY_BEGIN.finditer(prose):
        index, counted_to = index + prose.count("\n", counted_to, found.start()), found.start()
        if index > done and (rows := [row for row in _rows_at(lines, index) if row]):
            done = rows[-1][-1].line
            yield rows


def _in_html(prose: str) -> Iterator[Sequence[Row]]:
    line, counted_to = 1, 0
    for table in _HTML_TABLE.finditer(prose):
        rows: list[list[Cell]] = [[]]
        for cell in _HTML_CELL.finditer(prose, *table.span()):
            line, counted_to = line + prose.count("\n", counted_to, cell.start()), cell.start()
            if cell[2] is None:
                rows.append([])
            else:
                rows[-1].append(Cell(line, cell[2].strip()))
        yield rows


def _output_rows(lines: Sequence[str], numbers: range) -> Iterator[Row]:
    """The first line has the headings. A row with an empty column is read by where its values stand."""
    heading = lines[numbers[0] - 1]
    spans = [found.span() for found in re.finditer(r"\S+", heading)]
    for number in numbers:
        line = lines[number - 1]
        texts = line.split("|") if "|" in heading else line.split()
        if not line.strip() or line.lstrip().startswith(("```", "~~~", "</")) or PROMPT.match(line):
            return
        if "|" not in heading and len(texts) != len(spans):
            words = list(re.finditer(r"\S+", line))
            texts = [next((w[0] for w in words if w.start() < b and a < w.end()), "") for a, b in spans]
            texts = texts if len(words) <= len(spans) or "(" in line else [""]  # a job's reason may have spaces
        if line.strip("- "):
            yield [Cell(number, text.strip()) for text in texts]


def _in_output(document: Document) -> Iterator[Sequence[Row]]:
    """Markdown's indented code is not always known as code, so the headings alone begin a table."""
    shown, number, counted_to = document.shown, 1, 0
    lines: list[str] = []
    starts = []
    for found in _OUTPUT_HEADING.finditer(shown):
        number, counted_to = number + shown.count("\n", counted_to, found.start()), found.start()
        lines = lines or shown.split("\n")
        is_code = indent_of(lines[number - 1]) >= 4 or any(number in block for block in document.blocks)
        if is_code and _ONLY_HEADINGS.fullmatch(lines[number - 1]) and not lines[number - 1].lstrip().startswith("|"):
            starts.append(number)
    for start, end in itertools.pairwise([*dict.fromkeys(starts), len(lines) + 1]):
        yield list(_output_rows(lines, range(start, end)))


def _sinfo_without_headings(shown: str) -> Iterator[Sequence[Row]]:
    """The rows of sinfo's usual format are also known without their headings, as after `grep`."""
    lines = shown.split("\n") if re.search(r" up +(?:\d+[:-]\d|infinite)", shown) else []
    rows = [(number, row) for number, line in enumerate(lines, 1) if (row := _SINFO_ROW.fullmatch(line))]
    for run in grouped(enumerate(rows), lambda each: each[1][0] - each[0]):
        first = run[0][1][0]
        if "PARTITION" not in lines[first - 2]:
            headings = [Cell(first, heading) for heading in _SINFO_HEADINGS]
            yield [headings, *([Cell(number, text) for text in row.groups()] for _, (number, row) in run)]


def tables_in(document: Document) -> list[Table]:
    if document.path.lower().endswith(".csv"):
        rows = _even(list(_csv_rows(enumerate(document.lines, 1))))
        return [Table(rows)] if len(rows) > 1 else []
    written = (Table(_even(rows)) for rows in itertools.chain(_marked_up(document.prose), _in_html(document.prose)))
    outputs = itertools.chain(_in_output(document), _sinfo_without_headings(document.shown))
    pasted = (Table(_even(rows), is_output=True) for rows in outputs)
    return [table for table in itertools.chain(written, pasted) if table.body]
