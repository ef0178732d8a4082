"""The series follows each launch, on either scheduler."""

import html
import re
import shutil

import markdown
import pytest

from pooldocs.languages.shell.commands import commands_in
from pooldocs.publish.styling import EXTENSIONS
from pooldocs.run.rehearsal.environments import obstacle
from pooldocs.run.rehearsal.labels import software_of
from pooldocs.run.rehearsal.supplies import Supplies
from support import SHARED, host, inventory_of, needs_samples

TORCH = {"torch": "2.8.0+cu126"}
LAUNCHES = {
    "modules": {"modules": ["Python/3.11", "PyTorch/2.8.0"], **TORCH},
    "own venv": {"modules": ["Python/3.11"], "venv": "$SCRATCH/my envs/t", **TORCH},
    "shared venv": {"venv": "/envs/t", **TORCH},
    "own conda": {"conda": "~/conda/t", **TORCH},
    "named conda": {"modules": ["Miniforge3"], "conda": "learn", **TORCH},
    "address": {"image": "docker://pytorch/pytorch:2.8.0-cuda12.6-cudnn9-runtime"},
    "sif": {"image": "/images/t.sif", **TORCH},
    "own sif": {"image": "~/t.sif", **TORCH},
}
ENTERED_BY = {
    "modules": "module load Python/3.11 PyTorch/2.8.0\nexec python",
    "own venv": 'module load Python/3.11\nsource "$SCRATCH/my envs/t/bin/activate"\nexec python',
    "shared venv": "set -e\nsource /envs/t/bin/activate\nexec python",
    "own conda": 'eval "$(conda shell.bash hook)"\nconda activate ~/conda/t\nexec python',
    "named conda": "conda activate learn\nexec python",
}
CWLTOOL = {"cwltool": {"version": "3.3.20260925135507"}}


def lab(scheduler, **environments):
    hosts = {"n1": host({"name": "T4", "count": 2})}
    return inventory_of(hosts, scheduler=scheduler, environments=environments, software=CWLTOOL)


def prose(opened):
    pages = opened.publish().markdown
    return html.unescape("\n".join(text for uri, text in pages.items() if not uri.startswith("authors/")))


@pytest.mark.parametrize("scheduler", ["htcondor", "slurm"])
@pytest.mark.parametrize("launch", LAUNCHES)
def test_every_script_and_sentence_follows_the_launch(site, scheduler, launch):
    opened = site.with_series(lab(scheduler, e=LAUNCHES[launch])).open()
    assert list(map(str, opened.findings)) == []
    files = {action.snippet.name: action.snippet.text for walk in opened.walks for action in walk.actions}
    script, text = files["run_gpu.sh" if scheduler == "htcondor" else "gpu.sbatch"], prose(opened)
    if launch in ENTERED_BY:
        assert ENTERED_BY[launch] in script
        assert ("/etc/profile" in script) == (scheduler == "htcondor" and "modules" in LAUNCHES[launch])
    elif scheduler == "slurm":
        assert "exec apptainer exec --nv " in script
    else:
        jobs = [name for name, job in files.items() if re.search(r"executable = (run_gpu|run_train|python)\.sh", job)]
        assert (len(jobs), [name for name in jobs if "container_image = " not in files[name]]) == (6, [])
    assert "shared interpreter" not in text
    assert ("You do not install" in text) == (not launch.startswith("own"))
    assert ("The worker must see" in text) == (
        launch.startswith("own") and (launch, scheduler) != ("own sif", "htcondor")
    )


@pytest.mark.parametrize("scheduler", ["htcondor", "slurm"])
def test_a_pool_without_pytorch_gets_no_page_about_it(site, scheduler):
    environments = {"j": {"venv": "~/j", "packages": ["jax[cuda12]==0.10.2"]}, "p": {"venv": "/p", "packages": ["six"]}}
    opened = site.with_series(lab(scheduler, **environments)).open()
    assert list(map(str, opened.findings)) == []
    assert [walk.name for walk in opened.walks if walk.per_environment] == ["j on lab"]
    assert [walk.page for walk in opened.walks if "import torch" in walk.text] == []


def test_a_page_about_pytorch_skips_the_environments_before_it(site):
    environments = {"t": {"conda": "t", "packages": ["tensorflow[and-cuda]==2.22.0"]}, "p": LAUNCHES["modules"]}
    opened = site.with_series(lab("htcondor", **environments)).open()
    assert {walk.env.name for walk in opened.walks if "import torch" in walk.text} == {"p"}


@needs_samples
@pytest.mark.parametrize("name", ["containers", "modules"])
def test_the_sample_sites_build_without_a_warning(site, name):
    shutil.copy(SHARED / f"sites/{name}.yml", site.with_series().folder / "inventory.yml")
    built = site.run("mkdocs", "build", "--strict")
    assert built.returncode == 0, built.stdout


@pytest.mark.parametrize(
    ("step", "script", "told"),
    [
        ('run("a.sh")', "ml Python/3.11; source /e/bin/activate", ["real Lmod with stand-in modules", "a real venv"]),
        ('run("a.sh")', "/e/bin/python -c 'import jax'", ["a real venv", "real JAX 0.10.2 on the CPU"]),
        ('run("a.sh", untested="no")', "ml Python/3.11; source /e/bin/activate", []),
        ('run("a.sh", environment="e")', "true", []),
    ],
)
def test_a_label_names_only_what_its_steps_use(site, step, script, told):
    inventory = lab("slurm", e={"modules": ["Python/3.11"], "venv": "/e", "packages": ["jax[cuda12]==0.10.2"]})
    site.write({"inventory.yml": inventory, "docs/index.md": f"{{{{ {step} }}}}", "snippets/a.sh": script})
    assert software_of(site.open().walks[0], Supplies(only_stand_ins=True)) == told


@pytest.mark.parametrize("scheduler", ["htcondor", "slurm"])
@pytest.mark.parametrize("start", ["", "~"])
@pytest.mark.parametrize("kind", ["venv", "conda", "image"])
def test_an_odd_path_stays_text(site, scheduler, start, kind):
    path = start + "/my <script>a|b {{ x }} `id` \"q'; c/t.sif"
    opened = site.with_series(lab(scheduler, e={kind: path, "packages": ["torch==2.8.0+cu126", "six<2"]})).open()
    assert list(map(str, opened.findings)) == []
    scripts = [action.snippet for walk in opened.walks for action in walk.actions if action.snippet.language == "shell"]
    programs = {command.words[0].text for script in scripts for command in commands_in(script.text)}
    assert [program for program in programs if program in ("id", "b") or "t.sif" in program] == []
    assert "<script>a" not in markdown.markdown(
        opened.publish().markdown["environments.md"], extensions=list(EXTENSIONS)
    )


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("docker run --gpus 1 a/b", "Docker is not rehearsed"),
        ("apptainer exec --nv docker://a/b:1 true", "stands in for docker://a/b:1 only if"),
        ("apptainer exec --nv docker://docker.io/pytorch/pytorch:2.8.0-cuda12.6-cudnn9-runtime true", ""),
    ],
)
def test_a_container_that_cannot_be_had_gives_no_answer(site, script, why):
    files = {"docs/index.md": '{{ run("a.sh") }}', "snippets/a.sh": script}
    (walk,) = site.write({"inventory.yml": lab("slurm", e=LAUNCHES["address"]), **files}).open().walks
    found = obstacle(walk, Supplies())
    assert (why in found, bool(found)) == (True, bool(why))
