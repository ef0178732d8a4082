"""Puts this Python and its PyTorch at the path of each environment, so that a page's wrapper runs unchanged."""

import sys
import sysconfig
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pooldocs.base.findings import NoAnswer
from pooldocs.inventory import Pool
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.stage import KIT
from pooldocs.tutorial import Walk

_INSTALLED = ("torch", "numpy", "pip")  # what the series' install step names, and what every venv has


def python_wrapper(name: str) -> str:
    """A script of the kit that starts the Python which `provide` mounts."""
    # From inside its own prefix, an interpreter also finds the libraries that it names by a relative path.
    base, real = Path(sys.base_prefix).resolve(), Path(sys.executable).resolve()
    program = f"python/{real.relative_to(base)}" if real.is_relative_to(base) else "interpreter"
    return (KIT / name).read_text().replace("@PROGRAM@", program)


def _with_requirements(names: Iterable[str]) -> list[metadata.Distribution]:
    """Those of them that are installed here, and all that they require."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [Requirement(name) for name in names]
    done = set()
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        if (name, frozenset(wanted.extras)) in done:
            continue
        done.add((name, frozenset(wanted.extras)))
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.distribution(name)
            for required in map(Requirement, found[name].requires or ()):
                extras = ({"extra": extra} for extra in ("", *wanted.extras))
                if required.marker is None or any(map(required.marker.evaluate, extras)):
                    waiting.append(required)
    return list(found.values())


def _packages() -> dict[str, Path]:
    """Each file and folder that they have at the top of site-packages."""
    mounts = {}
    for distribution in _with_requirements(_INSTALLED):
        for top in {file.parts[0] for file in distribution.files or ()} - {"..", "__pycache__"}:
            if (path := Path(str(distribution.locate_file(top)))).exists():
                mounts[f"packages/{top}"] = path
    return mounts


def provide(pool: Pool, walks: Sequence[Walk]) -> Provision:
    environments, packages = pool.environments, _packages()
    texts = "\n".join(action.snippet.text for walk in walks for action in walk.actions)
    if "packages/torch" not in packages and "import torch" in texts:
        raise NoAnswer(
            "A rehearsal computes with PyTorch on the CPU, and it is missing. Run: pip install torch==2.13.0"
        )
    mounts = {"python": Path(sys.base_prefix), "interpreter": Path(sys.executable).resolve(), **packages}
    library = Path(sysconfig.get_config_var("LIBDIR") or "/", sysconfig.get_config_var("INSTSONAME") or "")
    if sysconfig.get_config_var("Py_ENABLE_SHARED") and library.is_file():
        mounts[f"libpython/{library.name}"] = library
    return Provision(mounts, dict.fromkeys((env.python for env in environments), python_wrapper("interpreter.sh")))
