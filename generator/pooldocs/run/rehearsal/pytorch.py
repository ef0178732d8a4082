"""Puts this Python and its PyTorch at the path of each environment, so that a page's wrapper runs unchanged."""

import importlib.util
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from pooldocs.base.findings import NoAnswer
from pooldocs.inventory import Pool
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.stage import KIT
from pooldocs.tutorial import Walk


def python_wrapper(name: str) -> str:
    """A script of the kit that starts the Python which `provide` mounts."""
    # From inside its own prefix, an interpreter also finds the libraries that it names by a relative path.
    base, real = Path(sys.base_prefix).resolve(), Path(sys.executable).resolve()
    program = f"python/{real.relative_to(base)}" if real.is_relative_to(base) else "interpreter"
    return (KIT / name).read_text().replace("@PROGRAM@", program)


def provide(pool: Pool, walks: Sequence[Walk]) -> Provision:
    environments, torch = pool.environments, importlib.util.find_spec("torch")
    texts = "\n".join(action.snippet.text for walk in walks for action in walk.actions)
    if torch is None and "import torch" in texts:
        raise NoAnswer(
            "A rehearsal computes with PyTorch on the CPU, and it is missing. Run: pip install torch==2.13.0"
        )
    packages = Path(torch.origin).parent.parent if torch and torch.origin else Path(sysconfig.get_path("purelib"))
    mounts = {"python": Path(sys.base_prefix), "interpreter": Path(sys.executable).resolve(), "packages": packages}
    library = Path(sysconfig.get_config_var("LIBDIR") or "/", sysconfig.get_config_var("INSTSONAME") or "")
    if sysconfig.get_config_var("Py_ENABLE_SHARED") and library.is_file():
        mounts[f"libpython/{library.name}"] = library
    return Provision(mounts, dict.fromkeys((env.python for env in environments), python_wrapper("interpreter.sh")))
