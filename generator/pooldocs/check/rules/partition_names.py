"""A text must not name a partition that no pool has. This rule reads only the forms that leave no doubt."""

import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed, suggestion
from pooldocs.check.context import Text
from pooldocs.check.name_uses import SLURM_COMMAND
from pooldocs.check.readers.transcripts import SLURM_REFUSAL
from pooldocs.check.sections import is_about_elsewhere
from pooldocs.check.tables.columns import is_about_jobs, is_about_storage, kind_of_names
from pooldocs.check.tables.reading import Cell, Table, tables_in
from pooldocs.check.tables.subjects import are_enough, name_in
from pooldocs.languages.placeholders import is_placeholder
from pooldocs.schedulers import scheduler_of

_NAMES = r"(\w[\w.-]{0,40}+(?:,\w[\w.-]{0,40}+)*+)(?![<{\[$*])"
_IN_A_COMMAND = regex(rf"{SLURM_COMMAND}(?: +-[\w-]+(?:[= ][^\s-]\S*+)?){{0,12}}? +(?:-p +|--partition[= ]){_NAMES}")
_IN_A_SENTENCE = regex(rf"(?:`--partition[= ]|^[^`]*? --partition=|artition\b[^`.]{{0,40}}`-p +){_NAMES}")
_STANDS_FOR_A_NAME = regex(r"<(?!/?(?:code|b|strong|a|br)\b)|^[*_]\w+[*_]$")  # in angle brackets or italics
_FOR_ANOTHER_CLUSTER = regex(r" -M ?\w|--cluster|\bsacct\b.* -p ")  # for sacct, -p means parsable


def _in_options(text: str, option: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if "-p" in line and not _FOR_ANOTHER_CLUSTER.search(line):
            yield from ((number, name.rstrip(".")) for names in option.findall(line) for name in names.split(","))


def _is_code(cell: Cell) -> bool:
    return "`" in cell.written or "<code>" in cell.written


def _in_table(table: Table, ours: set[str]) -> Iterator[tuple[int, str]]:
    """Yield the names in a column of partitions that also has some of ours, if they are written as those are."""
    for column in (index for index, heading in enumerate(table.headings) if kind_of_names(heading) == "partition"):
        cells = (row[column] for row in table.body if not _STANDS_FOR_A_NAME.search(row[column].written))
        names = {cell: name for cell in cells if (name := name_in(cell)) and not is_placeholder(name)}
        known = [cell for cell, name in names.items() if name in ours]
        styles = set(map(_is_code, known)) if are_enough(len(known), len(names)) else set()
        firsts = {name: cell for cell, name in reversed(names.items())}  # sinfo repeats a partition for each state
        for cell, name in names.items():
            if table.is_output and cell is not firsts[name]:
                continue
            is_cut = table.is_output and any(each.startswith(name) for each in ours)
            if _is_code(cell) in styles and name[0].islower() and not is_cut:
                yield cell.line, name


def check(text: Text) -> Iterator[Finding]:
    """The rule `retired_names` reports the partitions that are known to be gone."""
    document, clusters = text.document, [pool for pool in text.pools if scheduler_of(pool).HAS_PARTITIONS]
    if not (clusters and all(pool.partitions for pool in clusters)):
        return
    known = [name for pool in clusters for name in pool.partitions.by_name]
    ours = {*known, *(name for pool in clusters for name in pool.retired.partitions)}
    tables = [table for table in text.cache.call(tables_in, document) if not is_about_jobs(table.headings)]
    named = {*_in_options(document.shown, _IN_A_COMMAND), *_in_options(document.prose, _IN_A_SENTENCE)}
    qos = {name for pool in clusters for name in pool.qos.by_name}  # which some sites call queues
    for table in (table for table in tables if not is_about_storage(table.headings)):
        named.update(each for each in _in_table(table.about(list(map(str, clusters))), ours) if each[1] not in qos)
    in_any_case = set(map(str.lower, ours))
    for line, name in sorted(named):
        if name.lower() in in_any_case or name.isdigit() or name.endswith(("-", "_")) or is_placeholder(name):
            continue
        if SLURM_REFUSAL.search("".join(document.lines[line : line + 1])):  # the page shows that it is refused
            continue
        if not is_about_elsewhere(name, document.lines[line - 1], text.pools, text.all_pools):
            is_any_pool = len(text.pools) == len(text.all_pools)
            where = "no pool has" if is_any_pool else f"is not in pool {listed(text.pools, 'or')}"
            message, fix = f"This names a partition `{name}`, which {where}.", suggestion(name, known, "partitions")
            yield Finding(Code.STALE_PARTITION, document.path, line, message, fix, subject=name)
