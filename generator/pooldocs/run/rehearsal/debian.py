"""Makes the Debian root that holds the real programs. Packages are only unpacked, so no maintainer script runs."""

import shutil
import subprocess
from pathlib import Path

from pooldocs.base.wording import listed
from pooldocs.run.rehearsal.cache import cached, cached_path, what_the_cache_lacks
from pooldocs.run.rehearsal.installing import Report, run_installer

SUITE = "forky"  # the first release whose HTCondor can share a GPU
PACKAGES = Path(__file__).with_name("packages.txt").read_text().split()
# Apptainer is only in `sid`. The hook copies mmdebstrap's own source line for it. All other packages come from SUITE.
_ALSO_SID = [
    f"--setup-hook=sed -i '/ {SUITE} /{{p;s/ {SUITE} / sid /}}' \"$1/etc/apt/sources.list\"",
    f'--aptopt=APT::Default-Release "{SUITE}"',
]
_ROOM = 2 * 1024**3  # bytes, for the packages and their files
_APT_SETTINGS = ("Acquire::Check-Valid-Until", "Acquire::Check-Date", "Acquire::http::Proxy", "Acquire::https::Proxy")


def _output_of(*command: str) -> list[str]:
    return subprocess.run(command, capture_output=True, text=True).stdout.splitlines()


def _host_settings() -> list[str]:
    """Return options that pass on a Debian host's mirror, proxy and date checks, which mmdebstrap would ignore."""
    options = [f"--aptopt={line}" for key in _APT_SETTINGS for line in _output_of("apt-config", "dump", key)]
    mirrors = _output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian")
    return options + mirrors[:1]


def _unpack(folder: Path, report: Report) -> None:
    def progress(line: str) -> None:
        if line.startswith("Get:"):
            report(f"downloading file {line.split()[0][4:]}")
        elif line.startswith("I: ") and line.endswith("..."):
            report(line[3:-3])

    root, scratch = folder / "root", folder / "scratch"
    scratch.mkdir()
    # bwrap keeps mmdebstrap from writing anywhere else, and ends it when pooldocs ends.
    command = ["bwrap", "--die-with-parent", "--unshare-pid", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    command += ["--bind", str(folder), str(folder), "--setenv", "TMPDIR", str(scratch)]
    command += ["mmdebstrap", "--verbose", "--mode=chrootless", "--variant=extract", f"--include={','.join(PACKAGES)}"]
    command += [*_ALSO_SID, SUITE, str(root), *_host_settings()]
    advice = "Check the network and the free space (2 GB), or name a root of your own with --root."
    run_installer(command, what=f"Debian {SUITE} with mmdebstrap", advice=advice, report=progress)
    shutil.rmtree(scratch)
    report("compiling its Python")  # the root is read-only later, so each Python tool would compile at every start
    inside = ["bwrap", "--die-with-parent", "--unshare-all", "--bind", str(root), "/", "--dev", "/dev"]
    libraries = [f"/{path.relative_to(root)}" for path in root.glob("usr/lib/python3*")]
    subprocess.run([*inside, "/usr/bin/python3", "-I", "-m", "compileall", "-q", *libraries], capture_output=True)


def is_unpacked() -> bool:
    return cached_path("debian", (SUITE, PACKAGES)).is_dir()


def what_unpacking_lacks() -> list[str]:
    lacking = what_the_cache_lacks(_ROOM)
    if missing := [tool for tool in ("mmdebstrap", "apt-get", "dpkg") if not shutil.which(tool)]:
        install = "Install the package mmdebstrap" if shutil.which("apt-get") else "Only Debian and Ubuntu have them"
        lacking += [
            f"Making the Debian root needs {listed(missing)}. {install}.",
            "Or run `pooldocs root FILE` on such a machine, copy FILE here, and name it with --root.",
        ]
    return lacking


def debian_root(report: Report) -> Path:
    def unpack(folder: Path) -> None:
        _unpack(folder, lambda doing: report(f"Unpacking Debian {SUITE}, once (about a minute): {doing}"))

    return cached("debian", (SUITE, PACKAGES), unpack) / "root"
