"""Makes a Pool from the validated keys of its entry."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import cached_property, partial
from typing import Any

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.wording import listed
from pooldocs.languages import host_lists
from pooldocs.languages.yaml.patching import value_at
from pooldocs.languages.yaml.tree import line_of
from pooldocs.pool import catalog
from pooldocs.pool.inventory import schema
from pooldocs.pool.inventory.environment import Environment
from pooldocs.pool.inventory.environment_reader import EnvironmentReader
from pooldocs.pool.inventory.hardware import FOR_OWNERS, Gpu, Host, Sharing, name_without_model, usual_arch
from pooldocs.pool.inventory.model import Named, Pool
from pooldocs.pool.inventory.rules import Partition, Qos
from pooldocs.pool.inventory.rules_schema import AccessEntry, RulesEntry
from pooldocs.pool.inventory.values import Nominal

MAX_POOL_CARDS = 500_000
_KEYS_WITH_LINES = ("version", "job_lines", "module_list", *RulesEntry.KEYS)


def _sharing(entry: schema.SharingEntry, inherited: Sharing) -> Sharing:
    shares = entry.divide or entry.repeat
    if shares is None:
        return inherited
    return Sharing("divide" if entry.divide else "repeat", shares) if shares > 1 else Sharing()


def _copied_keys(entry: schema.PoolEntry) -> dict[str, Any]:
    """Return the keys for which a Pool has a field of the same name. A list becomes a tuple."""
    names = {field.name for field in fields(Pool)}
    return {key: tuple(value) if isinstance(value, list) else value for key, value in entry if key in names}


class PoolReader:
    def __init__(self, tree: object, file: str, name: str, entry: schema.PoolEntry) -> None:
        self.tree, self.file, self.name, self.entry = tree, file, name, entry
        self.hosts_as_written = value_at(tree, "pools", name, "hosts")
        self.sharing = _sharing(entry, Sharing())
        self.spellings: dict[str, str] = {}

    def line(self, *path: str | int) -> int:
        return line_of(self.tree, ("pools", self.name, *path))

    def mistake(self, code: Code, path: tuple[str, ...], message: str, fix: str) -> BadInput:
        where = ".".join(["pools", self.name, *path])
        return BadInput(Finding(code, self.file, self.line(*path), f"{where}{message}", fix))

    def read(self) -> Pool:
        """Return the pool, or raise BadInput."""
        entry = self.entry
        self.refuse_two_defaults("partitions", entry.partitions)
        self.refuse_two_defaults("qos", entry.qos)
        lines = {key: self.line(key) for key in _KEYS_WITH_LINES}
        lines |= {f"partitions.{name}": self.line("partitions", name) for name in self.partitions.by_name}
        lines |= {f"qos.{name}": self.line("qos", name) for name in entry.qos}
        lines |= {
            f"environments.{env}.modules": self.line("environments", env, "modules") for env in entry.environments
        }
        lines |= {"cwltool": self.line("software", "cwltool", "version"), "matlab": self.line("software", "matlab")}
        worked_out: dict[str, Any] = {
            "login": next(iter(entry.login), None),
            "logins": tuple(entry.login),
            "sharing": self.sharing,
            "environments": Named(self.environment(name, keys) for name, keys in entry.environments.items()),
            "hosts": Named(host for key, names in self.names().items() for host in self.hosts(key, names)),
            "qos": Named(Qos.from_entry(*pair) for pair in entry.qos.items()),
            "partitions": self.partitions,
            "lines": lines | {"": self.line()},
        }
        return Pool(name=self.name, file=self.file, entry=entry, **(_copied_keys(entry) | worked_out))

    def environment(self, name: str, entry: schema.EnvironmentEntry) -> Environment:
        key_path, line = f"pools.{self.name}.environments.{name}", partial(self.line, "environments", name)
        return EnvironmentReader(name, entry, self.entry, key_path, self.file, line).read()

    def refuse_two_defaults(self, key: str, entries: Mapping[str, AccessEntry]) -> None:
        if len(defaults := [name for name, entry in entries.items() if entry.default]) > 1:
            message = f": {listed(defaults)} are each the default."
            raise self.mistake(Code.BAD_VALUE, (key, defaults[1]), message, "Keep one `default: true`.")

    @cached_property
    def partitions(self) -> Named[Partition]:
        described = {name: Partition.from_entry(name, keys) for name, keys in self.entry.partitions.items()}
        of_hosts = (name for host in self.entry.hosts.values() for name in host.partitions)
        return Named(described.get(name) or Partition(name) for name in dict.fromkeys([*of_hosts, *described]))

    def names(self) -> dict[str, list[str]]:
        """Return the names of the hosts under each key of `hosts`."""
        names: dict[str, list[str]] = {}
        spelt: dict[str, str] = {}
        cards = 0
        for key, entry in self.entry.hosts.items():
            names[key] = host_lists.expand(key)
            cards += len(names[key]) * sum(gpu.count for gpu in entry.gpus)
            if cards > MAX_POOL_CARDS:
                message = f" has more GPUs than the limit of {MAX_POOL_CARDS:,}."
                raise self.mistake(Code.LIMIT, (), message, "Check each `count` and range.")
            if len(spelt) + len(names[key]) > host_lists.MAX_HOSTS:
                message = f" has more hosts than the limit of {host_lists.MAX_HOSTS:,}."
                raise self.mistake(Code.LIMIT, (), message, "Check each range.")
            for name in names[key]:
                if first := spelt.get(name.lower()):
                    message = f": {'this' if name == key else name} is the same host as {first}."
                    raise self.mistake(Code.DUPLICATE_KEY, ("hosts", key), message, "Remove one.")
                spelt[name.lower()] = name if name == key else f"one in {key}"
            if len(names[key]) > 1 and (entry.hostname or any(gpu.uuid for gpu in entry.gpus)):
                message = ": a `uuid` or `hostname` belongs to one host, and this is a range."
                raise self.mistake(Code.BAD_VALUE, ("hosts", key), message, "Give that host an entry of its own.")
        return names

    def hosts(self, key: str, names: list[str]) -> Iterator[Host]:
        entry = self.entry.hosts[key]
        has_nvidia = any(not _is_amd(gpu) for gpu in entry.gpus)
        first = Host(
            names[0],
            entry.cpus,
            entry.memory,
            entry.driver or (self.entry.driver if has_nvidia and not entry.driver_cuda else None),
            entry.glibc or self.entry.glibc,
            _sharing(entry, self.sharing),
            tuple(entry.partitions),
            line=line_of(self.hosts_as_written, [key]),
            arch=entry.arch or usual_arch(gpu.name or gpu.gres for gpu in entry.gpus),
            features=tuple(entry.features),
            hostname=entry.hostname,
            key=key,
            driver_cuda=None if entry.driver else entry.driver_cuda,
            cuda_attributes=tuple(entry.cuda_attributes),
            start=entry.start,
        )
        for name in names:
            host = first if name == first.name else replace(first, name=name)
            cards = (self.card(gpu, index, host) for index, gpu in enumerate(entry.gpus) for _ in range(gpu.count))
            yield replace(host, cards=tuple(cards))

    def model(self, entry: schema.GpuEntry) -> tuple[str, float | None, str | None, int | None]:
        """Return a GPU's name, and the capability, AMD target and nominal memory that the catalog has for it."""
        if entry.name is None:
            facts = catalog.facts_of_type(entry.gres)
            return name_without_model(entry.gres), facts.capability, facts.gfx, facts.memory_mib
        key = catalog.model_key(entry.name)
        if nvidias := catalog.find_card(entry.name):
            return nvidias.name, nvidias.capability, None, nvidias.memory_mib
        if amds := catalog.amd_cards().get(key):
            return amds.name, None, amds.target, amds.memory_mib
        return self.spellings.setdefault(key, entry.name), None, None, None

    def card(self, entry: schema.GpuEntry, index: int, host: Host) -> Gpu:
        is_amd, stated = _is_amd(entry), entry.capability
        name, capability, gfx, mib = self.model(entry)
        return Gpu(
            name,
            None if is_amd else (stated if isinstance(stated, float) else capability),
            entry.memory or (Nominal(mib) if mib else None),
            entry.uuid,
            entry.gres,
            entry.exclude or self.why_unavailable(host),
            host.name,
            None if is_amd else host.driver,
            host.glibc,
            host.sharing,
            line_of(self.hosts_as_written, (host.key, "gpus", index)),
            host.arch,
            stated if isinstance(stated, str) else gfx,
            is_amd,
            driver_cuda=None if is_amd else host.driver_cuda,
            is_named=entry.name is not None,
        )

    def why_unavailable(self, host: Host) -> str | None:
        if host.partitions and all(self.partitions[name].why_closed for name in host.partitions):
            return FOR_OWNERS
        return None


def _is_amd(entry: schema.GpuEntry) -> bool:
    by_name = catalog.is_amd_name(entry.name) if entry.name else catalog.facts_of_type(entry.gres).is_amd
    return isinstance(entry.capability, str) or bool(by_name)
