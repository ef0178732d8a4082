"""Finds the package that each file belongs to, from the records of pip and conda."""

import csv
import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.parser import HeaderParser

from packaging.utils import canonicalize_name

from pooldocs.base.files import MIB
from pooldocs.base.regex import regex
from pooldocs.pool.compat.installed.binaries import Damaged
from pooldocs.pool.compat.installed.files import Files
from pooldocs.pool.inventory.installed import NO_PACKAGE

_METADATA = regex(r".*/([^/]+)\.(?:dist-info/METADATA|dist-info/RECORD|egg-info/PKG-INFO)")
_CONDA_RECORD = regex(r"(.*)/conda-meta/[^/]+\.json")
_BELOW_SITE = regex(r"(.*/(?:site|dist)-packages)/([^/]+)")
_TO_PIP = {  # conda splits some packages, and has other names for the parts
    **dict.fromkeys(["pytorch", "libtorch"], "torch"),
    **dict.fromkeys(["tensorflow-base", "libtensorflow-cc", "libtensorflow-framework"], "tensorflow"),
    "cupy-core": "cupy",
}


@dataclass(frozen=True)
class Owner:
    name: str  # normalised as pip does
    version: str
    folder: str  # the folder that it is installed in
    requires: frozenset[str] = frozenset()


def text_of(files: Files, path: str) -> str:
    """Return a file's text, or an empty string if it is missing or damaged."""
    with suppress(KeyError, Damaged):
        return files[path].head(32 * MIB).decode(errors="replace")
    return ""


def _name_in(requirement: str) -> str:
    return canonicalize_name(re.split(r"[^\w.-]", requirement.strip(), maxsplit=1)[0])


def _read_pip_record(files: Files, folder: str) -> tuple[Owner, list[str]]:
    """Read a `.dist-info` or `.egg-info` folder. Return the package, and its files or top folders."""
    site, name = posixpath.split(folder)
    name, version, *_ = [*name.rpartition(".")[0].split("-"), ""]
    about = HeaderParser().parsestr(text_of(files, f"{folder}/METADATA") or text_of(files, f"{folder}/PKG-INFO"))
    requires = frozenset(_name_in(str(line)) for line in about.get_all("Requires-Dist", []))
    owner = Owner(canonicalize_name(about.get("Name", name)), about.get("Version", version), site, requires)
    paths = []
    with suppress(csv.Error):
        paths += [row[0] for row in csv.reader(text_of(files, f"{folder}/RECORD").splitlines()) if row]
    paths = paths or [*text_of(files, f"{folder}/top_level.txt").split(), name]
    return owner, [posixpath.normpath(posixpath.join(site, path)) for path in paths]


def _read_conda_record(files: Files, path: str, prefix: str) -> Iterator[tuple[Owner, list[str]]]:
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        record = json.loads(text_of(files, path))
        name = canonicalize_name(str(record["name"]))
        owner = Owner(_TO_PIP.get(name, name), str(record["version"]), f"{prefix}/lib")
        yield owner, [f"{prefix}/{each}" for each in record["files"]]


class Owners:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._by_path: dict[str, Owner] = {}
        self.packages: dict[str, Owner] = {}  # if there are two copies, the one that Python finds
        folders = dict.fromkeys(posixpath.dirname(path) for path in files if _METADATA.fullmatch(path))
        # A record inside another package describes a vendored copy, and is skipped.
        records = [_read_pip_record(files, folder) for folder in folders if not self._top_package(folder)]
        for path in files:
            if found := _CONDA_RECORD.fullmatch(path):
                records += _read_conda_record(files, path, found[1])
        for owner, paths in records:
            self.packages.setdefault(owner.name, owner)
            for path in paths:
                self._by_path.setdefault(path, owner)

    def _top_package(self, path: str) -> str | None:
        """Return the outermost Python package that contains a path."""
        packages = [folder for folder in _above(path) if f"{folder}/__init__.py" in self._files]
        return packages[-1] if packages else None

    def of(self, path: str) -> Owner:
        """Return a file's owner. A file that was only copied into place belongs to the folder that Python imports."""
        for place in (path, *_above(path)):
            if place in self._by_path:
                return self._by_path[place]
        below_site = _BELOW_SITE.match(path)
        top = below_site[0] if below_site else self._top_package(path)
        if top is None:
            return Owner(NO_PACKAGE, "", "")
        site, name = posixpath.split(top)
        name = canonicalize_name(name.partition(".")[0])
        known = self.packages.get(name)
        return known if known and known.folder == site else Owner(name, "", site)

    def is_hidden(self, owner: Owner) -> bool:
        """Return whether another copy of a package hides this one. Its own files in conda's `lib` are not hidden."""
        first = self.packages.get(owner.name, owner)
        return not f"{first.folder}/".startswith(f"{owner.folder}/")


def _above(path: str) -> Iterator[str]:
    """Yield the folders that contain a path, the innermost first."""
    while path := path.rpartition("/")[0]:
        yield path
