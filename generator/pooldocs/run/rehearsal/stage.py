"""What every rehearsal needs from this machine, checked and made before the first one starts."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pooldocs import kit
from pooldocs.base.findings import NoAnswer
from pooldocs.base.wording import listed
from pooldocs.run.rehearsal.cache import cached
from pooldocs.run.rehearsal.debian import debian_root

KIT = Path(kit.__file__).parent
_TOOLS = {"bwrap": "bubblewrap", "cc": "gcc"}


@dataclass(frozen=True)
class Stage:
    root: Path
    driver: Path  # the simulated driver's libraries


def _check_host() -> None:
    if sys.platform != "linux":
        raise NoAnswer("The sandbox cannot start: rehearsals need Linux.")
    if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
        packages = " ".join(_TOOLS[tool] for tool in missing)
        raise NoAnswer(f"The sandbox cannot start without {listed(missing)}. Install: {packages} mmdebstrap.")
    trial = subprocess.run(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"], capture_output=True, text=True)
    if trial.returncode:
        raise NoAnswer(
            f"The sandbox cannot start: {trial.stderr.strip()}\n"
            "  It needs user namespaces. Ubuntu 24.04 restricts them (kernel.apparmor_restrict_unprivileged_userns),"
            " and so do most containers."
        )


def _compile_driver(folder: Path) -> None:
    # Symbolic, because condor_gpu_discovery has variables with the names of our functions.
    library = folder / "libcuda.so"  # not `.so.1`, which PyTorch would try to use
    built = subprocess.run(
        ["cc", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o", library, KIT / "driver.c"], capture_output=True
    )
    if built.returncode:
        raise NoAnswer(f"cc cannot build the simulated driver. Install libc6-dev.\n{built.stderr.decode()[:1000]}")
    library.chmod(0o755)
    shutil.copy(library, folder / "libnvidia-ml.so.1")


def prepare_stage(root: Path | None = None, report: Callable[[str], None] = lambda doing: None) -> Stage:
    """Raises NoAnswer, with what is missing. `root` is a lab's own Debian root."""
    _check_host()
    root = root.absolute() if root else debian_root(report)
    if lacking := [tool for tool in ("bash", "bwrap", "python3", "ip") if not list(root.glob(f"usr/*bin/{tool}"))]:
        raise NoAnswer(f"The sandbox cannot start: the root {root} lacks {listed(lacking)}.")
    return Stage(root, cached("driver", (KIT / "driver.c").read_bytes(), _compile_driver))
