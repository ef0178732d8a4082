"""From an empty folder to a rehearsed site and on to a later release, by the manual's commands, for `make soak`.

Each installation has a venv of its own outside the checkout, with PyTorch.
"""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from support import REPOSITORY, SITES, SiteFolder

INSTALL = """python3 -m venv env && . env/bin/activate
pip install "pooldocs[rehearsal] @ $POOLDOCS"
pooldocs new our-docs"""
REHEARSE = "pooldocs check --ask\npooldocs test --record\nmkdocs build"
SECTION = '{% extends "series/start.md" %}\n{% block end %}\nOur GPU clinic is on Fridays.\n{% endblock %}\n'
UPGRADE = re.search(r"(?ms)^```sh\n(.*?)^```", (REPOSITORY / "docs/authors/upgrade.md").read_text())[1]
PAGES = {"containers": "gpu-job", "campus": "slurm-job"}
GIT = "git -c user.name=Test -c user.email=test@example.org -c commit.gpgsign=false"


def shell(commands, folder, **variables):
    path = os.pathsep.join(part for part in os.environ["PATH"].split(os.pathsep) if str(REPOSITORY) not in part)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"PATH": path} | variables
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run(["bash", "-ec", commands], cwd=folder, env=env, timeout=3 * 3600, **options)
    return done.returncode, done.stdout


def succeed(commands, folder, **variables):
    status, output = shell(commands, folder, **variables)
    assert status == 0, output
    return output


def address_of(source, way):
    if way == "git":
        return f"git+file://localhost{source}"  # pip 23 refuses an address without a host
    shutil.rmtree(source / "dist", ignore_errors=True)
    succeed(f"{sys.executable} -m pip wheel --no-deps --wheel-dir dist .", source)
    return next(source.glob("dist/*.whl")).as_uri()


def findings(site):
    output = succeed(". ../env/bin/activate; pooldocs check --format json 2>/dev/null", site.folder)
    return json.loads(output)["findings"]


def rehearse(site):
    """AMD's GPUs are not simulated, so only their tests may be "not run". No scheduler is here to be asked."""
    for command in REHEARSE.splitlines():
        status, output = shell(f". ../env/bin/activate; {command}", site.folder)
        print(site.folder.name, output.splitlines()[-1])
        not_run = re.findall(r"\[not-run\] (.*)", output)
        assert status == (3 if not_run or "--ask" in command else 0), output
        assert all("AMD" in reason for reason in not_run), output


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_a_lab_rehearses_the_series_and_takes_a_later_release(tmp_path, stage, way):
    source, home = SiteFolder(tmp_path / "source"), tmp_path / "home"
    home.mkdir()
    succeed(f"git clone '{REPOSITORY}' source", tmp_path)
    succeed(INSTALL, home, POOLDOCS=address_of(source.folder, way))
    sites, before = {}, {}
    for name, page in PAGES.items():
        site = sites[name] = SiteFolder(shutil.copytree(home / "our-docs", home / name))
        shutil.copy(SITES / f"{name}.yml", site.folder / "inventory.yml")
        rehearse(site.write({f"docs/{page}.md": SECTION.replace("start", page)}))
        assert all(text in site.read(f"site/{page}/index.html") for text in ("Rehearsed", "128.0", "GPU clinic"))
        before[name] = findings(site)

    for page in PAGES.values():
        source.replace(f"docs/{page}.md", "## Where next", "## Where to go from here")
    source.replace("snippets/interactive/make-executable.sh", "chmod", "command chmod")
    succeed(f"{GIT} commit --all --message 'A later release'", source.folder)
    address = address_of(source.folder, way)
    for name, site in sites.items():
        succeed(
            f". ../env/bin/activate\n{UPGRADE}mkdocs build {'' if before[name] else '--strict'}",
            site.folder,
            POOLDOCS=address,
        )
        page = site.read(f"site/{PAGES[name]}/index.html")
        assert all(text in page for text in ("Rehearsed", "128.0", "GPU clinic", "Where to go from here"))
        new = [each for each in findings(site) if each not in before[name]]
        assert {(each["code"], each["file"].split("/")[1]) for each in new} == {("out-of-date", "interactive")}
        assert all("has changed snippets/interactive/make-executable.sh" in each["message"] for each in new)
