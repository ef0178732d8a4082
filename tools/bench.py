"""Measures pooldocs beside plain MkDocs on its rendered output (the floor) and beside mkdocs-macros-plugin.

Usage: bench.py [RUNS [WORK...]], where WORK is a key of WORKS. Prints the table of docs/authors/performance.md.
"""

import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bench_sites import generate, shipped

Cost = tuple[float, float]  # CPU seconds, including child processes, and peak MiB
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
MKDOCS = [sys.executable, "-m", "mkdocs"]


def build(site: Path, **env: str) -> Cost:
    process = subprocess.Popen([*MKDOCS, "build", "-q"], cwd=site, env=os.environ | env, **QUIET)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The build in {site} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def first_build(site: Path) -> Cost:
    """Build with an empty cache of compiled templates and passed checks."""
    with tempfile.TemporaryDirectory() as cache:
        return build(site, XDG_CACHE_HOME=cache)


def build_after_sync(site: Path) -> Cost:
    """Build after a change to the inventory, which makes pooldocs check everything again."""
    if (site / "inventory.yml").exists():
        with (site / "inventory.yml").open("a") as inventory:
            inventory.write(f"# {time.time()}\n")
    return build(site)


def reload(site: Path) -> Cost:
    """Return the wall time from saving an edit until the server shows it. The server polls, so take a median."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    edited = site / "docs/gpu-job.md" if (site / "docs/gpu-job.md").exists() else site / "docs/page1.md"

    def seconds_until_it_shows(text: str) -> float:
        start = time.monotonic()
        while time.monotonic() - start < 300:
            with suppress(OSError), urllib.request.urlopen(f"http://{address}/{edited.stem}/") as page:
                if text in page.read().decode():
                    return time.monotonic() - start
            time.sleep(0.02)
        sys.exit(f"The server in {site} never showed {text}.")

    def save() -> float:
        time.sleep(0.5 + random.random() / 2)
        edit = f"Edited at {time.time()}"
        with edited.open("a") as page:
            page.write(f"\n{edit}\n")
        return seconds_until_it_shows(edit)

    with subprocess.Popen([*MKDOCS, "serve", "-a", address], cwd=site, **QUIET) as server:
        try:
            seconds_until_it_shows("</html>")
            return statistics.median(save() for _ in range(5)), 0
        finally:
            server.kill()


WORKS: dict[str, tuple[str, Callable[[Path], Cost], tuple[int, int, str] | None]] = {
    "series": ("Build the shipped series", build, None),
    "series-synced": ("The same, after a change to the inventory", build_after_sync, None),
    "series-first": ("The same, with an empty cache", first_build, None),
    "small": ("Build 100 hosts \N{MULTIPLICATION SIGN} 10 pages", build, (100, 10, "tutorial")),
    "campus": ("Build 1,000 hosts \N{MULTIPLICATION SIGN} 100 pages", build, (1000, 100, "tutorial")),
    "campus-synced": ("The same, after a change to the inventory", build_after_sync, (1000, 100, "tutorial")),
    "campus-first": ("The same, with an empty cache", first_build, (1000, 100, "tutorial")),
    "summaries": ("Build 1,000 hosts \N{MULTIPLICATION SIGN} 10 summary pages", build, (1000, 10, "summary")),
    "huge": ("Build 10,000 hosts \N{MULTIPLICATION SIGN} 10 summary pages", build, (10_000, 10, "summary")),
    "series-reload": ("From a save to the new page, the series", reload, None),
    "reload": ("The same, 1,000 hosts \N{MULTIPLICATION SIGN} 100 pages", reload, (1000, 100, "tutorial")),
}


def row(work: str, runs: int, folder: Path) -> str:
    title, measure, size = WORKS[work]
    ours = generate(folder / "ours", "pooldocs", *size) if size else shipped(folder / "ours")
    subprocess.run([sys.executable, "-m", "pooldocs", "render", folder / "floor"], cwd=ours, check=True, **QUIET)
    sites = [ours, folder / "floor", *([generate(folder / "macros", "macros", *size)] if size else [])]
    # A virtual machine's speed drifts, so the sites take turns and are compared within each round.
    rounds = [[measure(site) for site in sites] for _ in range(1 if measure is reload else runs)]
    costs = [statistics.median_low(costs) for costs in zip(*rounds, strict=True)]
    cells = [f"{seconds:.2f} s, {mib:.0f} MiB" if mib else f"{seconds:.2f} s" for seconds, mib in costs]
    ratios = [f"{statistics.median(each[0][0] / each[n][0] for each in rounds):.2f}" for n in range(1, len(sites))]
    peer = [cells[2], ratios[1]] if size else ["", ""]
    return f"| {' | '.join([title, *cells[:2], ratios[0], *peer])} |"


def main() -> None:
    runs, *works = sys.argv[1:] or ["9"]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| Work | pooldocs | Floor | Ratio | mkdocs-macros | Ratio |\n" + "| --- " * 6 + "|")
    for work in works or WORKS:
        with tempfile.TemporaryDirectory() as folder:
            print(row(work, int(runs), Path(folder)), flush=True)


if __name__ == "__main__":
    main()
