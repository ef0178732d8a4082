"""Reads the real build from a wheel file or an installed environment, without a GPU and without importing torch."""

import re
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from pooldocs import catalog
from pooldocs.base.codes import Code
from pooldocs.base.files import MIB
from pooldocs.base.findings import BadInput, Finding

_VERSION, _LIBRARY = "torch/version.py", "torch/lib/libtorch_python.so"
# No boundary before it: the linker may store the list as the tail of another string.
_ARCHITECTURES = re.compile(rb"sm_\d{2,3}[af]?(?: (?:sm|compute)_\d{2,3}[af]?)*(?=\0)")


@dataclass(frozen=True)
class Installed:
    build: catalog.Build
    python_version: str | None


def _architectures(library: IO[bytes]) -> str:
    found, tail = [b""], b""
    while chunk := library.read(8 * MIB):
        found += _ARCHITECTURES.findall(tail + chunk)
        tail = chunk[-1024:]
    return max(found, key=len).decode()


def _read(folder: Path | zipfile.Path, source: str) -> catalog.Build:
    with (folder / _VERSION).open("rb") as file:
        text = file.read(MIB).decode()
    stated = dict(re.findall(r"^(__version__|cuda)\b[^=\n]*= *['\"]([^'\"\n]+)", text, re.MULTILINE))
    cuda = stated.get("cuda")
    build = replace(catalog.reported_build(stated["__version__"], cuda), cuda=cuda, confidence="binary", source=source)
    if cuda is None:
        return replace(build, machine_code=(), ptx=())
    with (folder / _LIBRARY).open("rb") as library:
        machine_code, ptx = catalog.parse_architectures(_architectures(library))
    return replace(build, machine_code=machine_code or None, ptx=ptx if machine_code else None)


def _site_packages(path: Path) -> Path:
    """Links are not followed: a virtual environment's interpreter is a link out of it."""
    prefix, python = (path, "python3*") if path.is_dir() else (path.parent.parent, path.name + "*")
    places = [path, path.parent] if path.is_dir() else []
    for pattern in (python, "python3*"):
        places += sorted(prefix.glob(f"lib*/{pattern}/*-packages"), reverse=True)
    for place in places:
        if (place / _VERSION).is_file():
            return place
    raise FileNotFoundError(f"it has no {_VERSION}")


def inspect(path: Path) -> Installed:
    """`path` is a wheel, an interpreter, or an environment's, site-packages or torch folder."""
    try:
        path.lstat()
        if path.suffix.lower() == ".whl":
            with zipfile.ZipFile(path) as wheel:
                build, where = _read(zipfile.Path(wheel), str(path)), path.name
        else:
            folder = _site_packages(path.absolute())
            build, where = _read(folder, str(path)), folder.parent.name
    except (OSError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as problem:
        message = f"Cannot read a PyTorch build here: {getattr(problem, 'strerror', None) or problem}."
        fix = "Name a whole Linux torch wheel, or the interpreter or folder of an environment that has torch."
        raise BadInput(Finding(Code.NO_TORCH, str(path), 1, message, fix)) from None
    python = re.search(r"(?:-cp3|python3\.)(\d+)", where)
    return Installed(build, f"3.{python[1]}" if python else None)
