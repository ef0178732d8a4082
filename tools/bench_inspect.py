"""Measures `pooldocs wheels --inspect` on a generated environment of 5 GB, and on any that are named.

Usage: bench_inspect.py [PATH...]. The generated one has the shape of a real one with PyTorch for CUDA 13, and its
libraries are sparse files: only their headers are written, and only those are read.
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LIBRARIES, BUNDLES, TARGETS, CODE_SIZE = 25, 280, (75, 80, 86, 90, 100, 120), 120_000
PACKAGES, FILES = 30, 1_000
RUNS = 5


def write_library(path: Path) -> None:
    names, entry_size = b"\0.nv_fatbin\0.shstrtab\0", 64 + CODE_SIZE
    with path.open("wb") as file:
        file.seek(64)
        for _ in range(BUNDLES):
            file.write(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(TARGETS) * entry_size))
            for target in TARGETS:
                file.write(struct.pack("<H2xIQ12xI32x", 2, 64, CODE_SIZE, target))
                file.seek(CODE_SIZE, os.SEEK_CUR)
        end = file.tell()
        file.write(names)
        for row in ((0, 0, 0, 0), (1, 1, 64, end - 64), (12, 3, end, len(names))):
            file.write(struct.pack("<II16xQQ24x", *row))
        file.seek(0)
        file.write(struct.pack("<4sBB10xHH20xQ10xHHH", b"\x7fELF", 2, 1, 3, 62, end + len(names), 64, 3, 2))


def generate(site: Path) -> None:
    for number in range(PACKAGES):
        names = [f"p{number}/m{module}.py" for module in range(FILES)]
        (site / f"p{number}").mkdir(parents=True)
        for name in names:
            (site / name).touch()
        if number < LIBRARIES:
            names.append(f"p{number}/libcode.so")
            write_library(site / names[-1])
        (site / f"p{number}-1.dist-info").mkdir()
        (site / f"p{number}-1.dist-info/RECORD").write_text("".join(f"{name},,\n" for name in names))


def measure(title: str, path: Path) -> None:
    command = [sys.executable, "-m", "pooldocs", "wheels", "--inspect", path.absolute(), "--format", "json"]
    runs = []
    for _ in range(RUNS):
        started = time.monotonic()
        process = subprocess.Popen(command, stdout=subprocess.PIPE, cwd="/")
        libraries = json.load(process.stdout)["libraries"]
        runs.append((time.monotonic() - started, os.wait4(process.pid, 0)[2].ru_maxrss / 1024))
    size = sum(file.lstat().st_size for file in (path, *path.rglob("*")))
    seconds, mib = min(runs)
    print(f"| {title} | {size / 1e9:.1f} GB | {len(libraries)} | {seconds:.1f} s | {mib:.0f} MiB |")


if __name__ == "__main__":
    print("| Read | Size | Libraries with GPU code | Wall time | Peak memory |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder, "site-packages"))
        measure("A generated environment", Path(folder))
    for name in sys.argv[1:]:
        measure(name, Path(name))
