"""A table of storage areas must agree with the inventory about their quotas and purge times."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.regex import regex
from pooldocs.check.context import Text
from pooldocs.check.tables import figures
from pooldocs.check.tables.comparing import WrongCell
from pooldocs.check.tables.reading import Row, Table
from pooldocs.check.tables.typed import how_to_correct, typed_tables
from pooldocs.languages.shell import paths
from pooldocs.pool.inventory import Pool

_USER = regex(r"(?i)[<{\[$]+(?:your|my)?[ _-]?(?:user|netid|login)[\w -]*[>}\]]*|\b(?:your_?)?(?:user_?name|netid)\b")
_PATH = regex(r"(?<![\w/])[~/$][^\s`*,()<]*")
_SAYS_NO_MORE = regex(r"\b(?:director(?:y|ies)|folders?|space|storage|area|user|personal)\b")
_TOLERANCE = 0.1  # between binary and decimal units


class _Fact(NamedTuple):
    key: str  # of a storage area
    heading: re.Pattern[str]
    figures_in: Callable[[str], list[float]]


_FACTS = (
    _Fact("quota", regex(r"(?!.*(?:file|inode|group|project|max|increase)).*quota"), figures.sizes_among_words),
    _Fact(
        "purge",
        regex(r"(?!.*(?:backup|snapshot|project|expir)).*(?:purg|retention|clean|delet)"),
        figures.days_among_words,
    ),
)


def _area_in(row: Row, pool: Pool) -> str | None:
    """Return the one area whose path stands in the row's first cells, or else whose name is its first cell."""
    texts = [_USER.sub("$USER", cell.written.replace("&lt;", "<").replace("&gt;", ">")) for cell in row[:3]]
    named = {paths.comparable(path) for text in texts for path in _PATH.findall(re.sub(r"</?\w+[^<>]*>", " ", text))}
    named |= {"${HOME}"} if "/home/${USER}" in named else set()
    parents = {re.sub(r"/\$\{\w+\}$", "", path) for path in named}  # `/scratch/$PI` is the reader's part of `/scratch`
    by_path = {paths.comparable(area.path): name for name, area in pool.storage.items()}
    areas = [by_path[path] for path in by_path.keys() & named or by_path.keys() & parents]
    if not named:
        areas = [name for name in pool.storage if name.lower() == _SAYS_NO_MORE.sub("", row[0].text.lower()).strip()]
    return areas[0] if len(areas) == 1 else None


def _verdicts(table: Table, pools: Sequence[Pool], fact: _Fact) -> Iterator[tuple[str, Pool, WrongCell | None]]:
    """Yield the area of each cell that gives this fact, with the cell if it differs from that pool."""
    for column in (index for index, heading in enumerate(table.headings) if fact.heading.match(heading)):
        for pool in pools:
            for row in table.about([pool.name]).body:
                area = _area_in(row, pool)
                actual = getattr(pool.storage[area], fact.key) if area else None
                known, stated = fact.figures_in((actual or "").lower()), fact.figures_in(row[column].text.lower())
                if area and actual and known and stated:
                    is_right = any(abs(each - known[0]) <= _TOLERANCE * known[0] for each in stated)
                    yield area, pool, None if is_right else WrongCell(row[column], table.rows[0][column].text, actual)


def check(text: Text) -> Iterator[Finding]:
    """A table may give an area several rows or columns, as for soft and hard quotas. One of them must be right."""
    pools = [pool for pool in text.pools if pool.storage]
    for table in (either for each in (typed_tables(text) if pools else ()) for either in each.both_ways):
        for verdicts in (same for fact in _FACTS for same in grouped(_verdicts(table, pools, fact), lambda v: v[0])):
            area, pool, wrong = verdicts[0]
            if wrong and all(cell for _, _, cell in verdicts):
                message = f"The figures for `{area}` differ from pool {pool}. {wrong}"
                fix = how_to_correct(table)
                place, values = (text.document.path, wrong.cell.line), {"pool": pool.name, "columns": wrong.heading}
                yield Finding(Code.WRONG_ROW, *place, message, fix, subject=area, kind="storage", values=values)
