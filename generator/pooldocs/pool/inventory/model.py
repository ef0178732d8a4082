"""Pools, as frozen objects. Pages see these objects, so their attributes are part of the interface."""

import zlib
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, Protocol, TypeVar

from pooldocs.base.grouping import grouped
from pooldocs.base.wording import slug
from pooldocs.languages.shell.substituting import with_commands, with_values
from pooldocs.pool import catalog
from pooldocs.pool.inventory.environment import Environment
from pooldocs.pool.inventory.hardware import Gpu, Host, HostGroup, Kind, Model, Sharing
from pooldocs.pool.inventory.rules import Partition, Qos
from pooldocs.pool.inventory.rules_schema import RecommendEntry, RetiredEntry
from pooldocs.pool.inventory.schema import PoolEntry, SoftwareEntry
from pooldocs.pool.inventory.storage import StorageEntry, work_area_of
from pooldocs.pool.inventory.values import Memory
from pooldocs.pool.modules import ModuleList
from pooldocs.pool.modules.guessing import guessed_list


class _HasName(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=_HasName)

_ALIKE = 1.02  # hosts or GPUs count as similar if their memory differs by at most this factor


class Named(tuple[N, ...]):
    """Things in the inventory's order that can also be looked up by name: `pools[0]`, `pools["lab"]`."""

    @cached_property
    def by_name(self) -> dict[str, N]:
        return {item.name: item for item in self}

    def __getitem__(self, key: Any) -> Any:
        return self.by_name[key] if isinstance(key, str) else super().__getitem__(key)

    def __contains__(self, item: object) -> bool:
        return item in self.by_name if isinstance(item, str) else super().__contains__(item)


def _smallest_alike(sizes: Iterable[Memory | None]) -> dict[Memory | None, Memory | None]:
    """Map each size to the smallest of the sizes that are nearly the same."""
    alike: dict[Memory | None, Memory | None] = {None: None}
    smallest = None
    for size in sorted(filter(None, sizes)):
        if smallest is None or size > smallest * _ALIKE:
            smallest = size
        alike[size] = smallest
    return alike


@dataclass(frozen=True, eq=False)
class Pool:
    """One cluster. A field with the name of an inventory key has that key's value, or its default from the schema."""

    name: str
    scheduler: str
    version: str | None
    updated: date | None
    login: str | None
    manager: str | None
    sharing: Sharing  # the default; each host and GPU has its own
    environments: Named[Environment]
    software: SoftwareEntry
    hosts: Named[Host]
    file: str
    lines: dict[str, int] = field(repr=False)  # the line of the pool itself (under ""), and those of some of its keys
    entry: PoolEntry = field(repr=False)  # its keys as the inventory states them, on which records depend
    logins: tuple[str, ...]  # `login` is the first
    job_lines: tuple[str, ...]
    account: str | None
    qos: Named[Qos]
    partitions: Named[Partition]  # including those that only a host names
    shared_home: bool
    docs: tuple[str, ...]  # patterns for the plain docs that are about it alone
    filter_chooses: tuple[str, ...]
    required_options: tuple[str, ...]  # long names without their hyphens
    refused_options: dict[str, str]  # long names without their hyphens, each with the site's reason
    gpu_type: str
    max_array_size: int | None
    enforce_part_limits: str
    recommend: RecommendEntry
    retired: RetiredEntry
    storage: dict[str, StorageEntry]
    transfer: str | None
    portal: str | None
    login_lines: tuple[str, ...]
    login_work: bool
    worker_internet: bool | None  # None if the inventory does not say
    variables: dict[str, str]  # the site sets these for every user
    commands: dict[str, str]  # the site's own, each with the command that it wraps
    module_list: str | None  # the name of the file
    modules: ModuleList | None = field(default=None, repr=False)  # its content, once `with_module_lists` has read it

    def __str__(self) -> str:
        return self.name

    @property
    def wrappers(self) -> dict[str, str]:
        """The site's commands that take the options of another."""
        return {name: command for name, command in self.commands.items() if command.lower() != "none"}

    def spelt_out(self, text: str) -> str:
        """Return shell text with the site's own commands and variables replaced by what they stand for."""
        return with_values(with_commands(text, self.wrappers), self.variables)

    @cached_property
    def known_modules(self) -> ModuleList:
        """The pool's module list or, if it has none, what its environments tell about the modules."""
        return self.modules or guessed_list([env.launch.modules for env in self.environments])

    @cached_property
    def work_area(self) -> StorageEntry | None:
        return work_area_of(self.storage)

    @cached_property
    def cards(self) -> tuple[Gpu, ...]:
        """Every GPU, including the excluded ones."""
        return tuple(card for host in self.hosts for card in host.cards)

    @cached_property
    def gpus(self) -> tuple[Gpu, ...]:
        return tuple(card for card in self.cards if not card.exclude)

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        """The groups of GPUs with the same traits, including the excluded ones."""
        return tuple(map(Kind, grouped(self.cards, lambda card: card.traits)))

    @cached_property
    def models(self) -> Named[Model]:
        usable = (kind for kind in self.kinds if not kind.gpu.exclude)
        return Named(map(Model, grouped(usable, lambda kind: kind.gpu.name)))

    @property
    def recommended_model(self) -> Model | None:
        key = catalog.model_key(self.recommend.model or "")
        return next((model for model in self.models if key and catalog.model_key(model.name) == key), None)

    @cached_property
    def model_slugs(self) -> dict[str, str]:
        """A file name for each model. One that would be empty or shared gets a checksum of the model's name."""
        groups = grouped(self.models.by_name, lambda name: slug(name)[:80])
        return {
            name: slug(name)[:80] + ("" if len(group) == 1 and slug(name) else f"-{zlib.crc32(name.encode()):x}")
            for group in groups
            for name in group
        }

    @cached_property
    def identical_hosts(self) -> tuple[HostGroup, ...]:
        """The groups of hosts that differ only in name and UUIDs.

        A request gets the same answer from each of a group."""
        groups = grouped(self.hosts, lambda h: (h.cpus, h.memory, h.place, *(card.traits for card in h.cards)))
        return tuple(map(HostGroup, groups))

    @cached_property
    def host_kinds(self) -> tuple[HostGroup, ...]:
        """The groups of similar hosts. Machines of one make report slightly different amounts of memory."""
        ram = _smallest_alike(group[0].memory for group in self.identical_hosts)
        vram = _smallest_alike(kind.gpu.memory for kind in self.kinds)

        def likeness(group: HostGroup) -> Hashable:
            host = group[0]
            cards = (replace(card, memory=vram[card.memory]).traits for card in host.cards)
            return host.cpus, ram[host.memory], host.place, *cards

        return tuple(
            HostGroup(sorted((host for group in alike for host in group), key=self._positions.__getitem__))
            for alike in grouped(self.identical_hosts, likeness)
        )

    @cached_property
    def _positions(self) -> dict[Host, int]:
        return {host: position for position, host in enumerate(self.hosts)}

    @cached_property
    def gpu_hosts(self) -> tuple[Host, ...]:
        return tuple(host for host in self.hosts if host.gpus)

    @cached_property
    def cpu_hosts(self) -> tuple[Host, ...]:
        return tuple(host for host in self.hosts if not host.cards)

    @cached_property
    def sharings(self) -> tuple[Sharing, ...]:
        """Each way in which the usable GPUs are offered."""
        return tuple(dict.fromkeys(kind.gpu.sharing for kind in self.kinds if not kind.gpu.exclude))

    @property
    def usable_partitions(self) -> list[Partition]:
        """The partitions in which an ordinary user's job can start."""
        return [partition for partition in self.partitions if not partition.why_closed]

    def restricted(self, noun: str) -> set[str]:
        """Return the names of the kind `partition` or `qos` that ordinary users cannot ask for."""
        if noun == "qos":
            return {each.name for each in self.qos if not each.members}
        return {each.name for each in self.partitions if noun == "partition" and not each.members}

    @property
    def default_partition(self) -> Partition | None:
        return next((partition for partition in self.partitions if partition.default), None)

    @property
    def default_qos(self) -> Qos | None:
        """The QOS of a job that names none. Slurm gives it `normal`, unless the user has another default."""
        return next((qos for qos in self.qos if qos.default), self.find_qos("normal"))

    def find_qos(self, name: str) -> Qos | None:
        """Find a QOS by name. Like Slurm, this ignores the letter case."""
        return next((qos for qos in self.qos if qos.name.lower() == name.lower()), None)

    def default_qos_in(self, partition: Partition | None) -> Qos | None:
        """Return the QOS of a job that names none in this partition, if the inventory tells it."""
        if partition and (name := partition.forced_qos or partition.default_qos):
            return self.find_qos(name) or Qos(name)
        return self.default_qos

    def possible_qos(self, partition: Partition | None) -> list[Qos]:
        """Return each QOS that an ordinary user may have in this partition, the default first."""
        names = () if partition is None else (partition.forced_qos,) if partition.forced_qos else partition.qos
        named = list(filter(None, map(self.find_qos, names))) or list(map(Qos, names))
        usable = (qos for qos in named or self.qos if qos.members and (not partition or partition.admits_qos(qos.name)))
        return sorted(usable, key=lambda qos: qos != self.default_qos_in(partition))

    def open_partitions(self, host: Host) -> list[str]:
        """Return the host's partitions in which an ordinary user's job can start."""
        return [name for name in host.partitions if not self.partitions[name].why_closed]

    @cached_property
    def arch(self) -> str:
        """The login host's processors. If it is not listed, they are those of all workers, or else x86_64."""
        login, archs = self.find_host(self.login or ""), {alike[0].arch for alike in self.identical_hosts}
        if login:
            return login.arch
        return archs.pop() if len(archs) == 1 else catalog.ARCH

    def may_differ_from_login(self, arch: str) -> bool:
        """Return whether the login host may have other processors. Arm workers often have an x86 login host."""
        return arch != self.arch or (arch != catalog.ARCH and not self.find_host(self.login or ""))

    @cached_property
    def _by_hostname(self) -> dict[str, Host]:
        return {host.hostname.lower().partition(".")[0]: host for host in self.hosts if host.hostname}

    @cached_property
    def _by_short_name(self) -> dict[str, tuple[Host, ...]]:
        return {group[0].short_name.lower(): group for group in grouped(self.hosts, lambda h: h.short_name.lower())}

    def find_host(self, name: str) -> Host | None:
        """Find the host that a scheduler or `hostname` calls by this name, with or without its domain."""
        short, _, domain = name.lower().partition(".")
        namesakes = self._by_short_name.get(short, ())
        exact = [host for host in namesakes if host.name.lower() == name.lower()]
        close = exact or [host for host in namesakes if not domain or host.name == host.short_name]
        return close[0] if len(close) == 1 else self._by_hostname.get(short)


@dataclass(frozen=True, eq=False)
class Inventory:
    file: str
    example: bool
    pools: Named[Pool]
    vars: dict[str, str] = field(default_factory=dict)
    unchecked_docs: tuple[str, ...] = ()
    texts: tuple[str, ...] = field(default=(), repr=False)  # of its own file, and of its lists of modules
