"""The Debian root that holds the real programs. It is unpacked, not installed: no maintainer script runs."""

import shutil
import subprocess
from collections import deque
from collections.abc import Callable
from pathlib import Path

from pooldocs.base.findings import NoAnswer
from pooldocs.run.rehearsal.cache import cached

SUITE = "forky"  # the first with an HTCondor that can share a card
PACKAGES = Path(__file__).with_name("packages.txt").read_text().split()
# Apptainer is only in `sid`. The line for that is a copy of mmdebstrap's own, and all else comes from SUITE.
_ALSO_SID = [
    f"--setup-hook=sed -i '/ {SUITE} /{{p;s/ {SUITE} / sid /}}' \"$1/etc/apt/sources.list\"",
    f'--aptopt=APT::Default-Release "{SUITE}"',
]
_APT_SETTINGS = ("Acquire::Check-Valid-Until", "Acquire::Check-Date", "Acquire::http::Proxy", "Acquire::https::Proxy")


def _ask(*command: str) -> list[str]:
    if not shutil.which(command[0]):
        return []
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()


def _host_settings() -> list[str]:
    """mmdebstrap ignores the host's apt settings, so a Debian host's mirror, proxy and date checks are handed on."""
    options = [f"--aptopt={line}" for key in _APT_SETTINGS for line in _ask("apt-config", "dump", key)]
    mirrors = _ask("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian")
    return options + mirrors[:1]


def _unpack(folder: Path, report: Callable[[str], None]) -> None:
    root, scratch = folder / "root", folder / "scratch"
    scratch.mkdir()
    # Confined, so that it can write nowhere else and ends with us.
    confined = [
        "bwrap",
        "--die-with-parent",
        "--unshare-pid",
        "--ro-bind",
        "/",
        "/",
        "--dev",
        "/dev",
        "--proc",
        "/proc",
    ]
    confined += ["--bind", str(folder), str(folder), "--setenv", "TMPDIR", str(scratch)]
    unpack = ["mmdebstrap", "--verbose", "--mode=chrootless", "--variant=extract", f"--include={','.join(PACKAGES)}"]
    unpack += [*_ALSO_SID, SUITE, str(root), *_host_settings()]
    last: deque[str] = deque(maxlen=8)
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*confined, *unpack], text=True, errors="replace", **pipes) as process:  # type: ignore[call-overload]
        try:
            for line in map(str.strip, process.stdout):
                last.append(line[:300])
                if line.startswith("Get:"):
                    report(f"downloading file {line.split()[0][4:]}")
                elif line.startswith("I: ") and line.endswith("..."):
                    report(line[3:-3])
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        advice = "Check the network and the free space (2 GB), or name a root of your own with --root."
        raise NoAnswer("\n  ".join([f"mmdebstrap could not unpack Debian {SUITE}:", *last, advice]))
    shutil.rmtree(scratch)
    report("compiling its Python")  # otherwise each start of a Python tool would, in a read-only root
    inside = ["bwrap", "--die-with-parent", "--unshare-all", "--bind", str(root), "/", "--dev", "/dev"]
    libraries = [f"/{path.relative_to(root)}" for path in root.glob("usr/lib/python3*")]
    subprocess.run([*inside, "/usr/bin/python3", "-I", "-m", "compileall", "-q", *libraries], capture_output=True)


def debian_root(report: Callable[[str], None]) -> Path:
    def unpack(folder: Path) -> None:
        if not shutil.which("mmdebstrap"):
            raise NoAnswer("The sandbox cannot start: mmdebstrap is missing. Install it, or name a root with --root.")
        _unpack(folder, lambda doing: report(f"Unpacking Debian {SUITE}, once (about a minute): {doing}"))

    return cached("debian", (SUITE, PACKAGES), unpack) / "root"
