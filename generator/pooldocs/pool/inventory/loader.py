"""Finds, reads and parses an inventory."""

import re
from dataclasses import replace
from pathlib import Path

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.files import MIB, read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.languages.yaml.tree import Mapping, line_of, parse_tree
from pooldocs.pool.inventory import schema
from pooldocs.pool.inventory.model import Inventory, Named
from pooldocs.pool.inventory.pool_reader import PoolReader
from pooldocs.pool.inventory.validation import validated
from pooldocs.pool.modules import parse_module_list

MAX_SIZE = 16 * MIB
MAX_MODULE_LIST = 64 * MIB
FILE_NAMES = ("inventory.yml", "inventory.yaml")


def find_inventory(folder: Path) -> Path:
    """Return the path of a site's inventory, or the path where it would be."""
    usual, other = (folder / name for name in FILE_NAMES)
    if usual.exists() and other.exists():
        raise BadInput(Finding(Code.TWO_INVENTORIES, other.name, 1, f"There is also an {usual.name}.", "Keep one."))
    return other if other.exists() else usual


def read_inventory(folder: Path) -> tuple[str, str]:
    """Return the inventory's text and its file name."""
    path = find_inventory(folder)
    if not path.exists():
        fix = "Work in the site's folder. For a new site, run `pooldocs new DIR` or `pooldocs sync --write`."
        raise BadInput(Finding(Code.NO_INVENTORY, path.name, 1, "This folder has no inventory.", fix))
    return read_text(path, path.name, MAX_SIZE), path.name


def load_inventory(folder: Path) -> Inventory:
    return with_module_lists(parse_inventory(*read_inventory(folder)), folder)


def with_module_lists(inventory: Inventory, folder: Path, cache: Cache | None = None) -> Inventory:
    """Return the inventory with each pool's `modules` read from its file. `folder` holds the inventory."""
    texts = []
    for pool in inventory.pools:
        if name := pool.module_list:
            if not (folder / name).exists():
                message = f"pools.{pool}.module_list: there is no file {name}."
                fix = "Run `pooldocs sync --write` on the login host, or remove the key."
                raise BadInput(
                    Finding(Code.UNREADABLE, pool.file, pool.lines["module_list"], message, fix, subject=name)
                )
            texts.append((name, read_text(folder / name, name, MAX_MODULE_LIST)))
    return (cache or Cache()).call(_with_lists, inventory, tuple(texts)) if texts else inventory


def _with_lists(inventory: Inventory, texts: tuple[tuple[str, str], ...]) -> Inventory:
    lists = {name: parse_module_list(text, name) or None for name, text in dict(texts).items()}
    pools = (replace(pool, modules=lists.get(pool.module_list or "")) for pool in inventory.pools)
    return replace(inventory, pools=Named(pools), texts=(*inventory.texts, *(text for _, text in texts)))


def parse_inventory(text: str, file: str = "inventory.yml") -> Inventory:
    """Parse an inventory, or raise BadInput with every error in the text."""
    tree, findings = parse_tree(text, file)
    _refuse_newer_format(tree, file)
    entry = validated(schema.InventoryEntry, Mapping() if tree is None else tree, file, findings)
    pools = (PoolReader(tree, file, name, pool).read() for name, pool in entry.pools.items())
    return Inventory(file, entry.example, Named(pools), entry.vars, tuple(entry.unchecked_docs), (text,))


def _refuse_newer_format(tree: object, file: str) -> None:
    """Refuse a newer format before anything else is checked, since its keys would all look like mistakes."""
    stated = str(tree.get("format")) if isinstance(tree, dict) else ""
    if re.fullmatch("[0-9]{1,9}", stated) and int(stated) > schema.FORMAT:
        message = f"format: this inventory has format {stated}, and this pooldocs reads up to {schema.FORMAT}."
        raise BadInput(Finding(Code.NEWER_FORMAT, file, line_of(tree, ["format"]), message, "Upgrade pooldocs."))
