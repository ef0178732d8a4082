"""Throw-away sites for tests."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import textwrap
import time
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig

from pooldocs.cli import main
from pooldocs.pool import catalog
from pooldocs.pool.inventory import parse_inventory
from pooldocs.site import open_site

REPOSITORY = Path(__file__).parent.parent
SHARED = REPOSITORY.parent / "shared"
CASES = REPOSITORY / "tests/cases"
SITES = REPOSITORY / "tests/sites"
EXAMPLE = (REPOSITORY / "inventory.yml").read_text()
needs_samples = pytest.mark.skipif(not SHARED.is_dir(), reason="other people's sample files (../shared) are absent")

LAB = """\
format: 1
pools:
  lab:
    scheduler: htcondor
    version: 25.14.1
    divide: 2
    environments:
      pytorch:
        python: /shared/envs/pytorch/bin/python
        torch: 2.8.0+cu126
    hosts:
      gpu-a:
        driver: 560.35.03
        gpus:
          - {name: NVIDIA GeForce GTX 1080, uuid: GPU-1a2b3c4d-1111-4aaa-8bbb-000000001080}
          - {name: NVIDIA TITAN X (Pascal)}
      gpu-b:
        driver: 560.35.03
        gpus:
          - {name: NVIDIA TITAN RTX}
      cpu-a: {}
"""


def inventory_of(hosts, pins=("2.8.0+cu126",), **keys):
    """The text of an inventory with one pool, `lab`. Its environments are `env0`, `env1` and so on."""
    environments = {f"env{n}": {"python": f"/envs/{n}/bin/python", "torch": pin} for n, pin in enumerate(pins)}
    pool = {"scheduler": "htcondor", "version": "25.14.1", "environments": environments, "hosts": hosts, **keys}
    return json.dumps({"format": 1, "pools": {"lab": pool}}, indent=1, ensure_ascii=False)


def slurm_with(environments, hosts=None, **keys):
    """The text of an inventory with these environments. By default it has a P100 in `old` and an H100 in `new`."""
    hosts = hosts or {
        "p": host({"name": "Tesla P100-PCIE-16GB", "gres": "p100"}, partitions=["old"]),
        "h": host({"name": "H100 80GB HBM3", "gres": "h100"}, partitions=["new"]),
    }
    return inventory_of(hosts, **{"scheduler": "slurm", "version": "24.11.4", "environments": environments, **keys})


def host(*cards, driver="580.65.06", **keys):
    gpus = [card if isinstance(card, dict) else {"name": card} for card in cards]
    return {**({"driver": driver} if driver else {}), "gpus": gpus, **keys}


def pool_of(*args, **keys):
    return parse_inventory(inventory_of(*args, **keys)).pools[0]


THIRTY = [card.name for card in catalog.cards().values() if 7.5 <= card.capability <= 9.0 and card.memory_mib][:30]
MATLAB = {"matlab": {"release": "R2024a", "runtime": "/opt/mcr/R2024a"}}
CONSOLE = {"name": "GeForce GT 1030", "capability": "6.1", "exclude": "drives the console"}
ODD_LABS = {
    "no hosts": inventory_of({}, []),
    "no GPUs": inventory_of({"n1": {}, "n2": {}}, software=MATLAB),
    "no environment": inventory_of({"n1": host("T4")}, []),
    "one GPU": inventory_of({"n1": host("T4")}, software=MATLAB),
    "repeat": inventory_of({"n1": host("T4", "L4"), "n2": {}}, repeat=3),
    "mixed sharing": inventory_of({"n1": host("T4", divide=4), "n2": host("T4", repeat=2), "n3": host("L4")}),
    "two environments": inventory_of(
        {"n1": host("GTX 1070", CONSOLE), "n2": host({"name": "RTX 5090", "count": 2}, repeat=2)},
        ["2.14.1+cu126", "2.14.1"],
        login="n1",
    ),
    "only Slurm": inventory_of(
        {"n1": host({"name": "T4", "gres": "t4"}, partitions=["gpu"])}, scheduler="slurm", version="24.05.1"
    ),
    "a campus": inventory_of({f"n{n}": host({"name": THIRTY[n % 30], "count": 2}) for n in range(1000)}, divide=2),
}


# An environment holds only PyTorch, so pooldocs brings its own packages into a sandbox.
OWN_MOUNTS = {"source": REPOSITORY / "generator", "own-packages": Path(sysconfig.get_path("purelib"))}
OWN_PATH = "PYTHONPATH=/opt/pooldocs/source:/opt/pooldocs/own-packages"


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.1)
    return result


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


class SiteFolder:
    def __init__(self, folder):
        self.folder = folder

    def write(self, files):
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return self

    def read(self, name):
        return (self.folder / name).read_text()

    def replace(self, name, old, new):
        assert old in self.read(name)
        (self.folder / name).write_text(self.read(name).replace(old, new))
        return self

    def with_case(self, name):
        """Replace everything in the site's folder with a copy of one folder of tests/cases."""
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(CASES / name, self.folder)
        return self

    def with_series(self, inventory=EXAMPLE, records=False, manual=False):
        """The shipped pages, snippets and mkdocs.yml. The manual is slow to build, so by default it has only titles."""
        for name in ("docs", "snippets", "records") if records else ("docs", "snippets"):
            shutil.copytree(REPOSITORY / name, self.folder / name, dirs_exist_ok=True)
        for page in () if manual else self.folder.glob("docs/authors/*.md"):
            page.write_text(re.match(r"(?s)---\n.*?\n---\n+# [^\n]*\n", page.read_text())[0])
        shutil.copy(REPOSITORY / "mkdocs.yml", self.folder)
        return self.write({"inventory.yml": inventory})

    def with_packaged_series(self, inventory=EXAMPLE, records=False, **options):
        """With no page of its own."""
        if records:
            shutil.copytree(REPOSITORY / "records", self.folder / "records")
        (self.folder / "docs/index.md").unlink(missing_ok=True)
        plugins = [{"pooldocs": {"series": True, **options}}]
        config = json.dumps({"site_name": "Lab", "validation": {"anchors": "warn"}, "plugins": plugins}, indent=1)
        return self.write({"inventory.yml": inventory, "mkdocs.yml": config})

    def open(self):
        return open_site(self.folder)

    def codes(self):
        return [finding.code for finding in self.open().findings]

    def markdown(self, uri="index.md"):
        return self.open().publish().markdown[uri]

    def pooldocs(self, *arguments, stdin=None):
        """In this process. A traceback fails the test."""
        with chdir(self.folder):
            return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)

    def start(self, module, *arguments, env=None, **options):
        """`python -m MODULE`, in a process of its own."""
        env = os.environ | {"PYTHONPATH": str(REPOSITORY / "generator"), "NO_MKDOCS_2_WARNING": "1"} | (env or {})
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([sys.executable, "-m", module, *arguments], cwd=self.folder, env=env, **pipes | options)

    def run(self, module, *arguments, **options):
        process = self.start(module, *arguments, **options)
        try:
            output, _ = process.communicate(timeout=600)
        finally:
            process.kill()
        assert "Traceback (most recent call last)" not in output, output
        return subprocess.CompletedProcess(process.args, process.returncode, output)

    @contextmanager
    def running(self, ready, module, command, *arguments):
        """A process that has printed `ready`. Its output goes to `COMMAND.log` beside mkdocs.yml."""
        with (self.folder / f"{command}.log").open("w") as log:
            process = self.start(module, command, *arguments, stdout=log)
        try:
            wait_until(lambda: ready in self.read(f"{command}.log") or process.poll() is not None)
            assert process.poll() is None, self.read(f"{command}.log")
            yield process
        finally:
            process.kill()
            process.wait()

    @contextmanager
    def serving(self, *arguments):
        """The address of `mkdocs serve`."""
        address = free_address()
        with self.running("Serving on", "mkdocs", "serve", "-a", address, *arguments) as server:
            yield f"http://{address}/"
            assert server.poll() is None, self.read("serve.log")

    def rehearse_at_length(self, *arguments):
        """With stand-ins, and time for a whole series. Returns the output if it failed, and otherwise nothing."""
        process = self.start("pooldocs", "test", "--stand-ins", *arguments)
        output = process.communicate(timeout=3 * 3600)[0]
        print(output.splitlines()[-1])
        return output if process.returncode else ""

    def build_strictly(self):
        """In this process. A warning ends it with SystemExit."""
        with pytest.MonkeyPatch.context() as patch:  # MkDocs keeps one set of plugins for a whole process
            patch.setattr(MkDocsConfig.plugins, "plugin_cache", {})
            build(load_config(str(self.folder / "mkdocs.yml"), strict=True))

    def html(self, name="index.html"):
        """Builds the site, which must work."""
        built = self.run("mkdocs", "build")
        assert built.returncode == 0, built.stdout
        return self.read(f"site/{name}")


def pasted_from(guide):
    """The files of a page of the manual: each code block that follows a line with only its name."""
    return {name: text for name, _, text in re.findall(r"(?ms)^`([\w/.-]+)`:\n\n(`{3,})\w+\n(.*?)^\2$", guide)}
