"""Compares the figures of a table with the inventory. A cell is wrong only if no reading of it is right."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pooldocs.base.wording import listed, printable
from pooldocs.check.tables import figures
from pooldocs.check.tables.columns import Column, Quantity, column_of, is_share_of_host, kind_of_names
from pooldocs.check.tables.reading import Cell, Table
from pooldocs.check.tables.subjects import Subject, Subjects
from pooldocs.languages import host_lists
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Host, Limits, Memory, Pool
from pooldocs.pool.inventory.values import UNLIMITED, Minutes

# How far below and above the inventory's figure a page may be. A site adds some minutes to a round time limit,
# and a page gives the installed memory where the scheduler has what is usable.
_TOLERANCE = {"time": (0.95, 1.02), "ram": (0.85, 1.25), "gpu-memory": (0.88, 1.15), "cpus": (0.93, 1.07)}
_LIMITS = {
    "time": ("max_time",),
    "nodes": ("max_nodes",),
    "jobs": ("max_jobs",),
    "gpus": ("max_gpus", "max_gpus_per_node"),
    "cpus": ("max_cpus", "max_cpus_per_node"),
    "ram": ("max_job_memory", "max_memory"),
}
_FACTS_IN_OUTPUT = ("timelimit", "maxwall", "cpus", "memory", "gres")  # sinfo's NODES is the count in one state
_CHIPS_ON_A_BOARD = {"MI250": 2, "K80": 2, "M60": 2, "A16": 4}  # the scheduler counts each chip as a GPU
_MOST_SOCKETS = 8


class WrongCell(NamedTuple):
    cell: Cell
    heading: str
    actual: str

    def __str__(self) -> str:
        return f"`{printable(self.heading)}` is `{printable(self.cell.text)}`, but the inventory has {self.actual}."


class _Fact(NamedTuple):
    """The inventory's answer for one cell: the figures to report, and the others that a page may give for them."""

    quantity: Quantity
    figures: Sequence[int]
    also: Sequence[float] = ()

    def admits(self, stated: Iterable[float]) -> bool:
        least, most = _TOLERANCE.get(self.quantity, (1, 1))
        return any(least * each <= figure <= most * each for figure in stated for each in (*self.figures, *self.also))

    def distance_to(self, stated: Sequence[float]) -> float:
        """Return the least factor between one of these figures and a stated one."""
        return min(max(ours, theirs) / max(min(ours, theirs), 1) for ours in self.figures for theirs in stated)

    def __str__(self) -> str:
        figures = sorted(set(self.figures))
        if self.quantity == "time":
            return listed((Minutes(each).in_words for each in figures), "or")
        return listed(map(Memory, figures) if self.quantity in ("ram", "gpu-memory") else figures, "or")


def _limit_sets(subject: Subject) -> list[Limits]:
    """A partition's row may give its own limits, or those that a job has with one of its QOS."""
    partition, qos = subject.partition, subject.qos
    if partition:
        usable = [qos] if qos else subject.pool.possible_qos(partition)
        return [partition.limits_with(each) for each in usable] or [partition.limits]
    return [qos.limits] if qos else []


def _limits(subject: Subject, quantity: Quantity, is_per_node: bool) -> _Fact | None:
    """Where a job may have no known limit, the page may tell of one that no listing shows."""
    keys = _LIMITS.get(quantity, ())[is_per_node:]
    known = [[value for limit, value in each.items() if limit.key in keys] for each in _limit_sets(subject)]
    if not known or not all(values and max(values) < UNLIMITED for values in known):
        return None
    owners = filter(None, (subject.partition, subject.qos))
    own = [value for owner in owners for limit, value in owner.limits.items() if limit.key in keys]
    return _Fact(quantity, [value for values in known for value in values], own)


def _per_node(subject: Subject, quantity: Quantity, host: Host) -> int | None:
    gpus = subject.gpus_of(host)
    if quantity == "gpus":
        return len(gpus) if all(gpu.is_whole for gpu in host.cards) else None
    if quantity == "gpu-memory":
        return sum(gpu.memory or 0 for gpu in gpus) or None
    return {"nodes": 1, "cpus": host.cpus, "ram": host.memory}.get(quantity)


def _totals(subject: Subject, each_has: Sequence[int]) -> list[int]:
    """Return the sum first. A GPU model's row may also count one partition or one kind of host."""
    parts: Counter[object] = Counter()
    for (host, count), figure in zip(subject.hosts, each_has, strict=True):
        is_open = not host.partitions or bool(subject.pool.open_partitions(host))
        some = () if subject.named_hosts or subject.partition else (host, (is_open,), *host.partitions)
        parts.update(dict.fromkeys((None, *some), count * figure))
    return list(parts.values())


def _hardware(subject: Subject, quantity: Quantity, column: Column) -> _Fact | None:
    figures = [_per_node(subject, quantity, host) for host, _ in subject.hosts]
    each_has = [figure for figure in figures if figure is not None]
    if not each_has or len(each_has) < len(figures):
        return None
    totals = [] if column.is_per_node else _totals(subject, each_has)
    gpus = [gpu for host, _ in subject.hosts for gpu in subject.gpus_of(host)]
    chips = {count for model, count in _CHIPS_ON_A_BOARD.items() if any(model in gpu.name for gpu in gpus)}
    if quantity == "gpu-memory":
        shares = [(gpu.advertised_memory or 0) * count for gpu in gpus for count in (1, *chips)]
        is_known = all(gpu.memory and not gpu.instance for gpu in gpus)
        return _Fact(quantity, [gpu.memory or 0 for gpu in gpus], [*shares, *each_has, *totals]) if is_known else None
    is_total = quantity == "nodes" or (column.is_count and not (column.is_per_node or subject.named_hosts))
    if subject.is_one_of_several and (is_total or not (column.is_per_node or subject.named_hosts)):
        return None
    if quantity == "nodes":
        return _Fact(quantity, totals[:1], totals) if totals else None
    factors = {"cpus": [0.25, 0.5, 2], "gpus": [1 / count for count in chips]}.get(quantity, [])  # threads, or boards
    also = [each * factor for each in (*each_has, *totals) for factor in (1, *factors)]
    return _Fact(quantity, totals[:1] if is_total else each_has, also)


def _stated(cell: Cell, heading: str, quantity: Quantity) -> list[float]:
    text = figures.without_other_resources(cell.text.lower()) if "gres" in heading.split() else cell.text.lower()
    if quantity in ("time", "ram", "gpu-memory"):
        return (figures.times if quantity == "time" else figures.sizes)(text, heading)
    if "size" in heading and "node" not in text:  # a job's size may also count cores
        return []
    if quantity == "gpus" and len({each.designation for each in catalog.cards_named(cell.text)}) > 1:
        return []  # not every model needs to have its count
    stated = figures.gpu_counts(text) if quantity == "gpus" else figures.counts(text)
    may_be_sockets = quantity == "cpus" and "core" not in heading and max(stated, default=0) <= _MOST_SOCKETS
    return [] if may_be_sockets else stated


def _verdict(cell: Cell, heading: str, column: Column, subject: Subject) -> str | None:
    """Return what the inventory has if the cell is wrong, an empty text if it is right, and None if unsure."""
    if heading == "timelimit" and subject.partition:  # sinfo shows the partition's own limit, and never that of a QOS
        longest, stated = subject.partition.max_time, _stated(cell, heading, "time")
        if longest is None or not stated:
            return None
        of_qos = _limits(subject, "time", is_per_node=False)
        own = _Fact("time", [longest], of_qos.figures if of_qos else ())
        return "" if own.admits(stated) else str(own)
    wrong = []
    for quantity in column.quantities:
        has_gpus = any(host.cards for host, _ in subject.places)
        is_other = len(column.quantities) > 1 and quantity in ("gpus", "gpu-memory") and not has_gpus
        if is_other or not (stated := _stated(cell, heading, quantity)):
            continue
        limit, hardware = _limits(subject, quantity, column.is_per_node), _hardware(subject, quantity, column)
        of_a_job = _limits(subject, quantity, is_per_node=False) if quantity == "cpus" else None
        if any(fact and fact.admits(stated) for fact in (limit, hardware, of_a_job)):
            return ""
        if fact := limit if column.is_limit else hardware:
            wrong.append((fact.distance_to(stated), fact))
        elif not (column.is_limit and quantity == "gpu-memory"):
            return None
    return str(min(wrong, key=lambda each: each[0])[1]) if wrong else None


def _is_plain(column: Column, heading: str, subject: Subject) -> bool:
    """Return whether the column can only be what it seems. Beside a partition, `Cores` may be a limit for each user."""
    if heading in ("#", "no", "no."):  # it may number the rows
        return False
    if column.is_limit or column.is_per_node or subject.named_hosts or "gpu-memory" in column.quantities[:1]:
        return True
    if subject.partition:
        return column.is_count
    return "gpu-memory" in column.quantities or (column.is_count and not heading.startswith(("#", "n")))


def _of_gpus(subject: Subject) -> str | None:
    """Return the GPUs that the row's hosts have, if the row's model is not among them."""
    gpus = [gpu for host, _ in subject.places for gpu in host.cards]
    if subject.gpus and subject.places and not subject.hosts and all(gpu.is_named for gpu in gpus):
        return listed(gpus, "or") or "no GPUs there"
    return None


def _may_be_a_whole_cluster(table: Table, subject: Subject) -> bool:
    """Return whether it is a list of properties that names a GPU model, but no partition or host."""
    is_of_gpus = len(table.body) > 1 and not any("node" in heading for heading in table.headings)
    return table.is_turned and not is_of_gpus and not (subject.named_hosts or subject.partition or subject.qos)


def differences(table: Table, pool: Pool) -> Iterator[tuple[int, Subject, list[WrongCell]]]:
    """Yield the index of each row that is about something in the pool, and how the row differs from that."""
    if not any(column_of(heading).quantities or kind_of_names(heading) == "host" for heading in table.headings):
        return iter(())
    found = Subjects(table.about([pool.name]), pool)
    rows = [(index, subject) for index, subject in enumerate(found.of_rows()) if subject]
    wrong: dict[int, list[WrongCell]] = {index: [] for index, _ in rows}
    for position, heading in enumerate(table.headings if rows else ()):
        column, title = column_of(heading), table.rows[0][position].text
        if table.is_output and heading not in _FACTS_IN_OUTPUT:
            column = Column()
        if is_share_of_host(heading, table.headings):
            column = Column()
        if _may_be_a_whole_cluster(table, rows[0][1]) and column.quantities not in (("gpus",), ("gpu-memory",)):
            column = Column()
        cells = [(index, subject, table.body[index][position]) for index, subject in rows]
        is_name = position in (found.partitions, found.qos, found.hosts)
        verdicts = [None if is_name else _verdict(cell, heading, column, subject) for _, subject, cell in cells]
        is_confirmed = 2 * verdicts.count("") >= len(verdicts) - verdicts.count(None)
        if len(column.quantities) > 1 and "" not in verdicts and len(verdicts) - verdicts.count(None) > 2:
            verdicts = [None] * len(cells)  # the heading is vague, and no row bears out what it seemed to mean
        for (index, subject, cell), verdict in zip(cells, verdicts, strict=True):
            actual = verdict if is_confirmed or _is_plain(column, heading, subject) else None
            if position == found.hosts:
                actual = (subject.absent_hosts and f"no {listed(host_lists.ranges(subject.absent_hosts))}") or None
            elif position == found.gpus:
                actual = _of_gpus(subject) or actual
            wrong[index] += [WrongCell(cell, title, actual)] if actual else []
    return ((index, subject, wrong[index]) for index, subject in rows)
