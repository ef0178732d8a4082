"""A text must not name a partition that no pool has. This rule reads only the forms that leave no doubt."""

import re
from collections.abc import Iterator, Sequence

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed, suggestion
from pooldocs.check.allow import how_to_allow
from pooldocs.check.context import Text
from pooldocs.check.name_uses import SLURM_COMMAND
from pooldocs.check.readers.transcripts import SLURM_REFUSAL
from pooldocs.check.sections import is_about_elsewhere
from pooldocs.check.tables.columns import is_about_jobs, is_about_storage, kind_of_names
from pooldocs.check.tables.figures import HOST_LIST, expanded
from pooldocs.check.tables.reading import Cell, Table, tables_in
from pooldocs.check.tables.subjects import are_enough, name_in
from pooldocs.check.tables.typed import how_to_correct
from pooldocs.languages.placeholders import is_placeholder
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers import scheduler_of

_FEW = 3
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


def _in_table(table: Table, ours: set[str], is_ours: bool) -> Iterator[tuple[int, str]]:
    """Yield the names in a column of partitions. Unless the table surely is ours, some must be ours and look alike."""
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
            if (is_ours or (_is_code(cell) in styles and name[0].islower())) and not is_cut:
                yield cell.line, name


def _lists_our_hosts(table: Table, pools: Sequence[Pool]) -> bool:
    """Tell whether the output of sinfo is this cluster's, to judge by its hosts."""
    cells = [row[table.headings.index("nodelist")].text for row in table.body] if "nodelist" in table.headings else []
    lists = [(pool, each) for pool in pools for cell in cells for each in HOST_LIST.findall(cell)]
    return any(
        len(names := expanded(each, len(pool.hosts))) > _FEW and all(map(pool.find_host, names)) for pool, each in lists
    )


def _is_unknown(line: int, name: str, ours: set[str], text: Text) -> bool:
    if name.lower() in map(str.lower, ours) or name.isdigit() or name.endswith(("-", "_")) or is_placeholder(name):
        return False
    lines = text.document.lines
    is_refusal_shown = SLURM_REFUSAL.search("".join(lines[line : line + 1]))
    return not (is_refusal_shown or is_about_elsewhere(name, lines[line - 1], text.pools, text.all_pools))


def check(text: Text) -> Iterator[Finding]:
    """The rule `retired_names` reports the partitions that are known to be gone.

    Pasted output with many unknown partitions is one finding, since it is mended by pasting it again."""
    document, clusters = text.document, [pool for pool in text.pools if scheduler_of(pool).HAS_PARTITIONS]
    if not (clusters and all(pool.partitions for pool in clusters)):
        return
    known = [name for pool in clusters for name in pool.partitions.by_name]
    ours = {*known, *(name for pool in clusters for name in pool.retired.partitions)}
    qos = {name for pool in clusters for name in pool.qos.by_name}  # which some sites call queues
    where = "no pool has" if len(text.pools) == len(text.all_pools) else f"is not in pool {listed(text.pools, 'or')}"
    named = {*_in_options(document.shown, _IN_A_COMMAND), *_in_options(document.prose, _IN_A_SENTENCE)}
    for table in text.cache.call(tables_in, document):
        if is_about_jobs(table.headings) or is_about_storage(table.headings):
            continue
        cells = _in_table(
            table.about(list(map(str, clusters))), ours, table.is_output and _lists_our_hosts(table, clusters)
        )
        in_table = [
            each for each in cells if (table.is_output or each[1] not in qos) and _is_unknown(*each, ours, text)
        ]
        if table.is_output and len(in_table) > _FEW:
            (line, first), others = in_table[0], listed(f"`{name}`" for _, name in in_table[1:])
            message = f"This output lists a partition `{first}`, which {where}. The same holds for {others}."
            fix = how_to_correct(table)
            yield Finding(Code.STALE_PARTITION, document.path, line, message, fix, subject=first)
        else:
            named.update(in_table)
    for line, name in sorted(each for each in named if _is_unknown(*each, ours, text)):
        closed = {each for pool in clusters for each in pool.restricted("partition")}
        message = f"This names a partition `{name}`, which {where}."
        fix = f"{suggestion(name, known, 'partitions', closed)} {how_to_allow(Code.STALE_PARTITION)}"
        yield Finding(Code.STALE_PARTITION, document.path, line, message, fix, subject=name)
