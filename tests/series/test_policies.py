"""The series on clusters with rules, and with Arm hosts or AMD cards."""

import re

import pytest
from bs4 import BeautifulSoup

from support import SITES, host, inventory_of

CUDA = {"python": "/envs/cuda/bin/python", "torch": "2.8.0+cu126"}
ROCM = {"python": "/envs/rocm/bin/python", "torch": "2.8.0+rocm6.4", "architectures": "gfx90a"}
ARM = {"python": "/envs/arm/bin/python", "torch": "2.9.1+cu128", "arch": "aarch64", "architectures": "sm_90"}
HOSTS = {
    "cuda": host({"name": "L40S", "gres": "l40s"}, partitions=["admin", "gpu"]),
    "rocm": host({"name": "AMD Instinct MI210", "gres": "mi210"}, driver=None, partitions=["amd"]),
    "arm": host({"name": "GH200 480GB", "gres": "gh200"}, arch="aarch64", partitions=["grace"]),
}
ENVIRONMENTS = {"cuda": CUDA, "rocm": ROCM, "arm": ARM}


def lab(scheduler, kinds, **keys):
    hosts = {kind: HOSTS[kind] for kind in kinds}
    if scheduler == "htcondor":
        hosts = {
            name: {key: value for key, value in each.items() if key != "partitions"} for name, each in hosts.items()
        }
    return inventory_of(hosts, scheduler=scheduler, environments={kind: ENVIRONMENTS[kind] for kind in kinds}, **keys)


@pytest.mark.parametrize("scheduler", ["htcondor", "slurm"])
@pytest.mark.parametrize("kinds", [["rocm"], ["arm"], ["cuda", "rocm", "arm"]])
def test_each_card_gets_its_own_environment_and_no_link_is_dead(site, scheduler, kinds):
    opened = site.with_series(lab(scheduler, kinds)).open()
    assert list(map(str, opened.findings)) == []
    assert {(walk.model.gpus[0].host, walk.env.name) for walk in opened.walks if walk.model} == {(k, k) for k in kinds}
    assert site.run("mkdocs", "build", "--strict").returncode == 0


@pytest.mark.parametrize(("scheduler", "line"), [("htcondor", "+WantGPU = true"), ("slurm", "--qos=gpu")])
def test_every_job_carries_the_pools_lines(site, scheduler, line):
    opened = site.with_series(lab(scheduler, ["cuda"], job_lines=[line], login="login")).open()
    assert list(map(str, opened.findings)) == []
    asks = re.compile(r"^queue\b|^#SBATCH|\bs(?:run|alloc) -(?!-jobid)", re.MULTILINE)  # a step is not a job
    jobs = {action.snippet for walk in opened.walks for action in walk.actions if asks.search(action.snippet.text)}
    assert jobs and [job.name for job in jobs if line not in job.text] == []
    assert line in opened.publish().markdown["pool.md"]


def test_no_page_offers_a_partition_that_members_cannot_use(site):
    opened = site.with_series(lab("slurm", ["cuda"], partitions={"admin": {"members": False}})).open()
    pages = opened.publish().markdown
    assert [name for name, text in pages.items() if re.search(r"(?<!-)\badmin\b", text)] == []


def test_a_page_prints_the_labs_own_texts_as_text(site):
    inventory = lab("slurm", ["cuda"]).replace("{", '{"vars": {"support": "<b>help</b>@lab.example"},', 1)
    site.write({"inventory.yml": inventory, "docs/index.md": "Ask {{ vars.support }}."})
    assert "Ask <b>help</b>@lab.example." in BeautifulSoup(site.html(), "html.parser").text


@pytest.mark.daemons
def test_a_campus_rehearses_with_accounting_and_amd_is_not_run(site):
    site.with_series((SITES / "campus.yml").read_text())
    assert site.pooldocs("check").exit_code == 0
    result = site.run("pooldocs", "test", "--stand-ins", "--model=L40S", "docs/slurm-job.md")
    assert result.returncode == 0, result.stdout
    result = site.run("pooldocs", "test", "--stand-ins", "--model=AMD Instinct MI210", "docs/slurm-job.md")
    assert (result.returncode, "not simulated" in result.stdout) == (3, True), result.stdout


@pytest.mark.parametrize("name", ["campus", "containers"])
def test_no_sentence_shows_its_markup(site, name):
    pages = site.with_series((SITES / f"{name}.yml").read_text()).open().publish().markdown
    assert [uri for uri, text in pages.items() if re.search(r"&#96;|&#42;\w+&#42;", text)] == []
