"""What each row of a table is about: a partition, a QOS, some hosts or a GPU model."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pooldocs.base.regex import regex
from pooldocs.check.gpu_stock import Stock
from pooldocs.check.tables.columns import is_about_storage, kind_of_names
from pooldocs.check.tables.figures import expanded, has_absent_hosts, host_lists_in
from pooldocs.check.tables.reading import Cell, Row, Table
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Gpu, Host, Partition, Pool, Qos

_MAY_NAME_A_ROW = regex(r"(?!.*(?:type|account|project|user|group|class|job))|.*\(")
_ABOUT_GPUS = regex(r"gpu|gres|accelerator|card|model|device|type|name")
_NO_PLAIN_LIST = regex(
    r"[a-z]\d+, ?\d+\b(?! ?[a-zA-Z])|\b(?:gaps|except|excluding|some)\b"
)  # `n01,03`, or `n1-n9 with gaps`
_NO_WHOLE_MODEL = regex(r"(?i)\bmig\b|\dg\.\d+gb|\b(?:except|not?|non|without|other than)\b")


@dataclass(frozen=True)
class Subject:
    """A row may name several of these, and is then about the hosts that they have in common."""

    pool: Pool
    name: str
    partition: Partition | None = None
    qos: Qos | None = None
    named_hosts: tuple[Host, ...] = ()
    absent_hosts: tuple[str, ...] = ()
    gpus: tuple[Gpu, ...] = ()  # one of each kind that the row's GPU model can mean
    is_one_of_several: bool = False  # other rows are about the same, so its counts are a part of the whole

    def gpus_of(self, host: Host) -> list[Gpu]:
        """Return the host's GPUs of the row's model, or all if the row names none."""
        traits = {gpu.traits for gpu in self.gpus}
        return [gpu for gpu in host.cards if not traits or gpu.traits in traits]

    @cached_property
    def places(self) -> list[tuple[Host, int]]:
        """One of each kind of host that the row's names or partition select, with how many there are."""
        if self.named_hosts:
            return [(host, 1) for host in self.named_hosts]
        groups = [(hosts[0], len(hosts)) for hosts in self.pool.identical_hosts if self.partition or self.gpus]
        return [(host, count) for host, count in groups if not self.partition or self.partition.name in host.partitions]

    @cached_property
    def hosts(self) -> list[tuple[Host, int]]:
        """The same, but only those with the row's GPU model."""
        return [(host, count) for host, count in self.places if not self.gpus or self.gpus_of(host)]


def name_in(cell: Cell) -> str:
    """Return the one name that a cell holds, without a remark such as `(default)` or sinfo's star."""
    found = re.fullmatch(r"(?:(?:-p|-q|--partition|--qos)[ =])?(\w[\w.-]*)[^\w,/<{]*(?:\(.*\)\W*)?", cell.text)
    return found[1] if found else ""


def are_enough(ours: int, names: int) -> bool:
    """Return whether a column with so many of our names is about our cluster. Another may have a `gpu` too."""
    return ours > 0 and 3 * ours >= names


def _lookup(named: Sequence[Partition] | Sequence[Qos]) -> Callable[[Cell], str]:
    names = {each.name.lower(): each.name for each in named}
    return lambda cell: names.get(name_in(cell).lower(), "")


class Subjects:
    """Finds the columns of one table that name things of one pool."""

    def __init__(self, table: Table, pool: Pool) -> None:
        self._table, self._pool, self._headings = table, pool, table.headings
        self._partition, self._qos = _lookup(pool.partitions), _lookup(pool.qos)
        self._kinds = [kind_of_names(heading) for heading in self._headings]
        self.partitions = (
            None if is_about_storage(self._headings) else self._column_of("partition", self._partition, self._qos)
        )
        self.qos = self._column_of("qos", self._qos, self._partition)
        named = [index for index, kind in enumerate(self._kinds) if kind == "host" or index < 2]
        self.hosts = self._best([index for index in named if index not in (self.partitions, self.qos)], self._hosts)
        if table.is_output and "nodelist" in self._headings:
            self.hosts = self._headings.index("nodelist")
        about_gpus = [index for index, heading in enumerate(self._headings) if _ABOUT_GPUS.search(heading)]
        self.gpus = self._best([i for i in about_gpus if i not in (self.partitions, self.qos, self.hosts)], self._gpus)

    def _hits(self, index: int, find: Callable[[Cell], object]) -> int:
        return sum(bool(find(row[index])) for row in self._table.body)

    def _best(self, indexes: Sequence[int], find: Callable[[Cell], object]) -> int | None:
        hits = {index: count for index in indexes if (count := self._hits(index, find))}
        return max(hits, key=hits.__getitem__, default=None)

    def _column_of(self, kind: str, find: Callable[[Cell], str], find_other: Callable[[Cell], str]) -> int | None:
        """Under another heading, the first column counts if most of it is such names, and not of the other kind."""
        if kind in self._kinds:
            named = [i for i, each in enumerate(self._kinds) if each == kind or "name" in self._headings[i]]
            index = self._best(named, find)
            is_ours = index is not None and are_enough(self._hits(index, find), self._hits(index, name_in))
            return index if is_ours else None
        if self._kinds[0] or not _MAY_NAME_A_ROW.match(self._headings[0]):
            return None
        hits = self._hits(0, find)
        are_several = len({find(row[0]) for row in self._table.body} - {""}) > 1
        return 0 if are_several and 2 * hits >= len(self._table.body) and hits > self._hits(0, find_other) else None

    def _host_lists(self, cell: Cell) -> list[list[str]]:
        """A host may be called `large` or `a`. Beside other words, such a name is only a word."""
        if self._pool.find_host(cell.text):
            return [[cell.text]]
        if _NO_PLAIN_LIST.search(cell.text) and not self._table.is_output:
            return []
        lists = host_lists_in(cell.text.lower(), lambda word: self._table.is_output or self._pool.find_host(word))
        is_prose = any(
            each.isalpha() and each not in ("and", "or") and not self._pool.find_host(each) for each in lists
        )
        return [expanded(each, len(self._pool.hosts)) for each in lists if not (is_prose and each.isalpha())]

    def _hosts(self, cell: Cell) -> list[Host]:
        names = (name for names in self._host_lists(cell) for name in names)
        return list(dict.fromkeys(filter(None, map(self._pool.find_host, names))))

    def _absent_hosts(self, cell: Cell) -> Iterator[str]:
        """Outside a command's output, a list is one of hosts only if the pool has some of them."""
        for names in self._host_lists(cell):
            absent = [name for name in names if not self._pool.find_host(name)]
            are_hosts = len(absent) < len(names) or (self._table.is_output and len(names) > 1)
            yield from absent if are_hosts and has_absent_hosts(names, absent) else ()

    @cached_property
    def _stock(self) -> Stock:
        return Stock([self._pool])

    def _gpus(self, cell: Cell) -> list[Gpu]:
        if _NO_WHOLE_MODEL.search(cell.text) or not re.search(r"(?i)[a-z].*\d|\d.*[a-z]|titan", cell.text):
            return []
        mentions = catalog.cards_named(f"GPU {cell.text}")
        return list(dict.fromkeys(gpu for mention in mentions for gpu in self._stock.cards_for(mention)))

    def _subject(self, row: Row) -> Subject | None:
        empty = Cell(0, "")
        partition, qos, hosts, gpus = (
            empty if index is None else row[index] for index in (self.partitions, self.qos, self.hosts, self.gpus)
        )
        subject = Subject(
            self._pool,
            "",
            self._pool.partitions.by_name.get(self._partition(partition)),
            self._pool.qos.by_name.get(self._qos(qos)),
            tuple(self._hosts(hosts)),
            tuple(self._absent_hosts(hosts)),
            tuple(self._gpus(gpus)),
        )
        if subject.named_hosts or subject.partition or subject.qos:
            return replace(subject, name=str(subject.qos or subject.partition or hosts.text))
        names_others = self.hosts is not None or self.partitions is not None or {"partition", "qos"} & {*self._kinds}
        return replace(subject, name=gpus.text) if subject.gpus and not names_others else None

    def of_rows(self) -> list[Subject | None]:
        """A row whose first cell is empty goes on from the one above it."""
        if (self.partitions, self.qos, self.hosts, self.gpus) == (None,) * 4:
            return []
        body, subjects = self._table.body, [self._subject(row) for row in self._table.body]
        keys = [each and (each.partition, each.named_hosts, each.gpus) for each in subjects]
        rows_of, goes_on = Counter(keys), [*(not row[0].text for row in body[1:]), False]
        return [
            subject and replace(subject, is_one_of_several=rows_of[key] > 1 or is_continued)
            for subject, key, is_continued in zip(subjects, keys, goes_on, strict=True)
        ]
