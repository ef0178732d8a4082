"""Each Python of a rehearsal imports this as it starts."""

import os
import site
import sys
from pathlib import Path

from . import cuda

_PREFIX = "/opt/pooldocs/python"

# What the host has installed in its own Python is no part of an environment.
_hosts = tuple(site.getsitepackages([_PREFIX]))
sys.path[:] = [folder for folder in sys.path if not folder.startswith(_hosts)]

# `python -m venv` links to this, which must be the program and not the script that started it.
sys._base_executable = str(Path("/proc/self/exe").resolve())  # type: ignore[attr-defined]

os.environ.setdefault("OMP_NUM_THREADS", "1")
cuda.install()
