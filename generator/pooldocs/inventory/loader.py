"""From the text of an inventory to its model."""

import re
from functools import partial
from pathlib import Path

from pooldocs import catalog
from pooldocs.base.codes import Code
from pooldocs.base.files import MIB, read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.inventory import schema
from pooldocs.inventory.environment import Environment
from pooldocs.inventory.environment_reader import EnvironmentReader
from pooldocs.inventory.hardware import Gpu, Host, Sharing
from pooldocs.inventory.model import Inventory, Named, Pool
from pooldocs.inventory.validation import validated
from pooldocs.inventory.values import Memory
from pooldocs.languages.yaml.patching import value_at
from pooldocs.languages.yaml.tree import Mapping, line_of, parse_tree

MAX_SIZE = 16 * MIB
MAX_POOL_CARDS = 500_000


def find_inventory(folder: Path) -> Path:
    """The inventory of a site, or where it would be."""
    usual, other = folder / "inventory.yml", folder / "inventory.yaml"
    if usual.exists() and other.exists():
        raise BadInput(Finding(Code.TWO_INVENTORIES, other.name, 1, f"There is also an {usual.name}.", "Keep one."))
    return other if other.exists() else usual


def read_inventory(folder: Path) -> tuple[str, str]:
    """Its text and its file name."""
    path = find_inventory(folder)
    if not path.exists():
        fix = "Work in the site's folder. For a new site, run `pooldocs init DIR` or `pooldocs sync --write`."
        raise BadInput(Finding(Code.NO_INVENTORY, path.name, 1, "This folder has no inventory.", fix))
    return read_text(path, path.name, MAX_SIZE), path.name


def load_inventory(folder: Path) -> Inventory:
    return parse_inventory(*read_inventory(folder))


def parse_inventory(text: str, file: str = "inventory.yml") -> Inventory:
    """Raises BadInput with every error in the text."""
    tree, findings = parse_tree(text, file)
    _refuse_newer_format(tree, file)
    entry = validated(schema.InventoryEntry, Mapping() if tree is None else tree, file, findings)
    pools = (_PoolReader(tree, file, name).pool(pool) for name, pool in entry.pools.items())
    return Inventory(file, entry.example, Named(pools))


def _refuse_newer_format(tree: object, file: str) -> None:
    """Before anything else: a newer format's keys would all look like mistakes."""
    stated = str(tree.get("format")) if isinstance(tree, dict) else ""
    if re.fullmatch("[0-9]{1,9}", stated) and int(stated) > schema.FORMAT:
        message = f"format: this inventory has format {stated}, and this pooldocs reads up to {schema.FORMAT}."
        raise BadInput(Finding(Code.NEWER_FORMAT, file, line_of(tree, ["format"]), message, "Upgrade pooldocs."))


def _sharing(entry: schema.SharingEntry, inherited: Sharing) -> Sharing:
    shares = entry.divide or entry.repeat
    if shares is None:
        return inherited
    return Sharing("divide" if entry.divide else "repeat", shares) if shares > 1 else Sharing()


class _PoolReader:
    def __init__(self, tree: object, file: str, name: str) -> None:
        self.tree, self.file, self.name = tree, file, name
        self.hosts_as_written = value_at(tree, "pools", name, "hosts")
        self.spellings: dict[str, str] = {}

    def line(self, *path: str | int) -> int:
        return line_of(self.tree, ("pools", self.name, *path))

    def pool(self, entry: schema.PoolEntry) -> Pool:
        if sum(gpu.count for host in entry.hosts.values() for gpu in host.gpus) > MAX_POOL_CARDS:
            message = f"pools.{self.name} has more cards than the limit of {MAX_POOL_CARDS:,}."
            raise BadInput(Finding(Code.LIMIT, self.file, self.line(), message, "Check each `count`."))
        spelt: dict[str, str] = {}
        for name in entry.hosts:
            if (first := spelt.setdefault(name.lower(), name)) != name:
                message = f"pools.{self.name}.hosts.{name}: this is the same host as {first}."
                raise BadInput(Finding(Code.DUPLICATE_KEY, self.file, self.line("hosts", name), message, "Remove one."))
        sharing = _sharing(entry, Sharing())
        return Pool(
            self.name,
            entry.scheduler,
            entry.version,
            entry.updated,
            entry.login,
            entry.manager,
            sharing,
            Named(self.environment(name, keys, entry.scheduler) for name, keys in entry.environments.items()),
            entry.software,
            Named(self.host(name, host, sharing, entry.glibc) for name, host in entry.hosts.items()),
            self.file,
            {"": self.line(), "version": self.line("version"), "cwltool": self.line("software", "cwltool", "version")},
        )

    def environment(self, name: str, entry: schema.EnvironmentEntry, scheduler: str) -> Environment:
        key_path, line = f"pools.{self.name}.environments.{name}", partial(self.line, "environments", name)
        return EnvironmentReader(name, entry, scheduler, key_path, self.file, line).read()

    def host(self, name: str, entry: schema.HostEntry, sharing: Sharing, glibc: str | None) -> Host:
        sharing, glibc = _sharing(entry, sharing), entry.glibc or glibc
        cards: list[Gpu] = []
        for index, gpu in enumerate(entry.gpus):
            known = catalog.find_card(gpu.name)
            model = known.name if known else self.spellings.setdefault(catalog.model_key(gpu.name), gpu.name)
            capability = known.capability if known else gpu.capability
            memory = gpu.memory or (Memory(known.memory_mib) if known and known.memory_mib else None)
            place = name, entry.driver, glibc, sharing, line_of(self.hosts_as_written, (name, "gpus", index))
            cards += (Gpu(model, capability, memory, gpu.uuid, gpu.gres, gpu.exclude, *place) for _ in range(gpu.count))
        partitions, line = tuple(entry.partitions), line_of(self.hosts_as_written, [name])
        return Host(name, entry.cpus, entry.memory, entry.driver, glibc, sharing, partitions, tuple(cards), line)
