"""A table that was typed or pasted must agree with the inventory about time limits, counts and memory sizes."""

from collections.abc import Iterator, Sequence

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import printable
from pooldocs.check.context import Text
from pooldocs.check.tables.comparing import WrongCell, differences
from pooldocs.check.tables.reading import Table
from pooldocs.check.tables.subjects import Subject
from pooldocs.check.tables.typed import how_to_correct, typed_tables
from pooldocs.pool.inventory import Pool


def _wrong_rows(table: Table, pools: Sequence[Pool]) -> list[tuple[Subject, list[WrongCell]]]:
    """A row is right if it is right for any pool that has what it names."""
    for either in table.both_ways:
        rows = [row for pool in pools for row in differences(either, pool)]
        with_names = [row for row in rows if row[1].named_hosts or row[1].partition or row[1].qos]
        if rows := with_names or rows:  # a GPU model alone does not tell the pool
            return [min(same, key=lambda row: len(row[2]))[1:] for same in grouped(rows, lambda row: row[0])]
    return []


def _each_fault_once(rows: Sequence[tuple[Subject, list[WrongCell]]]) -> Iterator[tuple[Subject, list[WrongCell]]]:
    """sinfo repeats a partition for each state of its nodes, and a node for each of its partitions."""
    seen: set[tuple[str, str]] = set()
    for subject, wrong in rows:
        faults = {("" if each.heading == "NODELIST" else subject.name, each.heading): each for each in wrong}
        yield subject, [each for fault, each in faults.items() if fault not in seen]
        seen.update(faults)


def check(text: Text) -> Iterator[Finding]:
    document = text.document
    for table in typed_tables(text):
        rows = _wrong_rows(table, text.pools)
        for subject, wrong in _each_fault_once(rows) if table.is_output else rows:
            name, pool = printable(subject.name), subject.pool.name
            for line in grouped(wrong, lambda each: each.cell.line):
                message = " ".join([f"The figures for `{name}` differ from pool {pool}.", *map(str, line)])
                fix = how_to_correct(table)
                values = {"pool": pool, "columns": ", ".join(each.heading for each in line)}
                yield Finding(
                    Code.WRONG_ROW, document.path, line[0].cell.line, message, fix, subject=name, values=values
                )
