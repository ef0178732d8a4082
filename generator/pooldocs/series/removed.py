"""Tells a site what to do about a name that the series no longer has. The names are listed in removed.yml."""

from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from pooldocs.languages.yaml.tree import parse_nodes

_FILE = Path(__file__).with_name("removed.yml")


@cache
def removed_names() -> dict[str, str]:
    """Return the advice for each name in removed.yml."""
    entries = parse_nodes(_FILE.read_text(), _FILE.name).value
    return {name: entry["advice"] for entry in entries for name in entry["names"]}


def _advice(name: str) -> str:
    return f"`{name}` has been removed from the series. {removed_names()[name]}"


def advice_for(name: str) -> str:
    """Return what to do about a block or snippet that has been removed, or "" if it is not listed."""
    return " ".join(_advice(pattern) for pattern in removed_names() if fnmatchcase(name, pattern))


def advice_for_attribute(owner: object, attribute: str) -> str:
    """Return what to do about an attribute that has been removed, or "" if it is not listed.

    Only the last part of a name is compared, since a page may give the attribute's owner any name."""
    if "about" not in type(owner).__module__.split("."):
        return ""
    names = (name for name in removed_names() if name.startswith("about.") and name.endswith(f".{attribute}"))
    return " ".join(map(_advice, names))
