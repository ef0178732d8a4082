"""Brings this Python into a rehearsal, where it serves as the interpreter of every environment."""

import shlex
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.stage import KIT


def python_wrapper(name: str) -> str:
    """A script of the kit that starts the Python which `provide` mounts."""
    # From inside its own prefix, an interpreter also finds the libraries that it names by a relative path.
    base, real = Path(sys.base_prefix).resolve(), Path(sys.executable).resolve()
    program = f"python/{real.relative_to(base)}" if real.is_relative_to(base) else "interpreter"
    return (KIT / name).read_text().replace("@PROGRAM@", program)


def interpreter(folders: Sequence[str] = ()) -> str:
    """The script that stands for a Python with these folders of packages."""
    return python_wrapper("interpreter.sh").replace("@PACKAGES@", shlex.quote("".join(f":{path}" for path in folders)))


def programs(folder: str, folders: Sequence[str] = (), version: str | None = None) -> dict[str, str]:
    """What a `bin` folder has of Python."""
    names = ["python", "python3", *([f"python{version}"] if version else [])]
    scripts = dict.fromkeys(names, interpreter(folders))
    if folders:
        scripts["pip"] = (KIT / "pip").read_text()
    return {f"{folder}/{name}": text for name, text in scripts.items()}


def provide() -> Provision:
    mounts = {"python": Path(sys.base_prefix), "interpreter": Path(sys.executable).resolve()}
    library = Path(sysconfig.get_config_var("LIBDIR") or "/", sysconfig.get_config_var("INSTSONAME") or "")
    if sysconfig.get_config_var("Py_ENABLE_SHARED") and library.is_file():
        mounts[f"libpython/{library.name}"] = library
    return Provision(mounts)
