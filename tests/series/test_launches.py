"""The series follows each launch, on either scheduler."""

import html
import re
import shutil
import subprocess

import markdown
import pytest

from pooldocs.languages.shell.commands import commands_in
from pooldocs.pages.publish.styling import EXTENSIONS
from pooldocs.run.rehearsal.environment_sources import EnvironmentSources
from pooldocs.run.rehearsal.labels import ran_with, software_of
from pooldocs.run.rehearsal.obstacles import why_not_rehearsed
from pooldocs.tutorial import Run, Trouble
from support import SITES, host, inventory_of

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
    return html.unescape("\n".join(opened.publish().markdown.values()))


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
        assert (len(jobs) >= 6, [name for name in jobs if "container_image = " not in files[name]]) == (True, [])
    assert ("You do not need to install PyTorch" in text) == (not launch.startswith("own"))
    assert ("a disk that the workers share. An" in text) == (
        scheduler == "htcondor" and launch in ("own venv", "own conda")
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


@pytest.mark.parametrize("name", ["containers", "modules"])
def test_the_sample_sites_build_without_a_warning(site, name):
    shutil.copy(SITES / f"{name}.yml", site.with_series().folder / "inventory.yml")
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
    assert software_of(site.open().walks[0], EnvironmentSources(only_stand_ins=True)) == told


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("/e/bin/python -c 'import sys, torch'", ["torch"]),
        ("/e/bin/python -c 'import numpy as np,  jax.numpy as jnp'", ["jax"]),
        ("/e/bin/python -c 'from torch.nn import Linear'", ["torch"]),
        ("/e/bin/python -c 'import lightning'", ["torch", "jax"]),
        ("source /e/bin/activate", []),
    ],
)
def test_a_label_names_each_stand_in_that_python_may_import(site, script, told):
    inventory = lab("slurm", e={"venv": "/e", "packages": ["torch==2.8.0+cu126", "jax[cuda12]==0.10.2"]})
    site.write({"inventory.yml": inventory, "docs/index.md": '{{ run("a.sh") }}', "snippets/a.sh": script})
    words = ran_with(site.open().walks[0], EnvironmentSources(only_stand_ins=True))
    assert re.findall(r"a stand-in for ([a-z]+)", words) == told


@pytest.mark.parametrize("launch", ["address", "sif"])
def test_no_script_needs_nvidia_smi_in_a_container_that_htcondor_starts(site, launch):
    texts = texts_of(site, lab("htcondor", e=LAUNCHES[launch]))
    assert [name for name in ("run_gpu.sh", "run_train.sh", "torchrun.sh") if "nvidia-smi" in texts[name]] == []


@pytest.mark.parametrize("scheduler", ["htcondor", "slurm"])
@pytest.mark.parametrize("start", ["", "~"])
@pytest.mark.parametrize("kind", ["venv", "conda", "image"])
def test_an_odd_path_stays_text(site, scheduler, start, kind):
    path = start + "/my <script>a|b {{ x }} `yes` \"q'; c/t.sif"
    opened = site.with_series(lab(scheduler, e={kind: path, "packages": ["torch==2.8.0+cu126", "six<2"]})).open()
    assert list(map(str, opened.findings)) == []
    scripts = [action.snippet for walk in opened.walks for action in walk.actions if action.snippet.language == "shell"]
    programs = {command.words[0].text for script in scripts for command in commands_in(script.text)}
    assert [program for program in programs if program in ("yes", "b") or "t.sif" in program] == []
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
    found = why_not_rehearsed(walk, EnvironmentSources())
    assert (why in found, bool(found)) == (True, bool(why))


def test_a_command_after_the_start_of_python_is_told_how_to_be_reached(site):
    files = {"docs/index.md": '{{ save("a.sh.j2") }}', "inventory.yml": lab("slurm", e=LAUNCHES["shared venv"])}
    site.write({**files, "snippets/a.sh.j2": "#!/bin/bash\n{{ env.launch.start }} -V\nls\n"})
    (finding,) = site.open().findings
    mended = finding.fix.partition("\n")[2].replace("PROGRAM.py", "-V")
    assert site.write({"snippets/a.sh.j2": f"#!/bin/bash\n{mended}\nls\n"}).codes() == []
    assert site.open().walks[0].text.endswith("python -V\nls\n")


def texts_of(site, inventory):
    """Return what the series has its reader save and run, by the snippet's name."""
    opened = site.with_packaged_series(inventory).open()
    assert list(map(str, opened.findings)) == []
    steps = (step for walk in opened.walks for step in walk.steps if not isinstance(step, Trouble))
    return {step.snippet.name: step.snippet.text for step in steps}


@pytest.mark.parametrize("scheduler", ["htcondor", "slurm"])
@pytest.mark.parametrize("launch", ["modules", "sif"])
def test_a_module_or_an_image_may_have_only_python3(site, scheduler, launch):
    texts = texts_of(site, lab(scheduler, e=LAUNCHES[launch]))
    del texts["container.cwl"]  # which names PyTorch's own image
    assert [name for name, text in texts.items() if re.search(r"(?m)(^|[ ])python( |$)", text)] == []


@pytest.mark.parametrize(("shared_home", "folder"), [(True, "~/images/"), (False, "$IMAGES/")])
@pytest.mark.parametrize("address", ["docker://a.example/b/c:1", "oras://a.example/c@sha256:12", "https://a.example/c"])
def test_on_slurm_an_address_is_pulled_once_and_jobs_run_the_file(site, address, shared_home, folder):
    keys = {"environments": {"e": {"image": address, **TORCH}}, "software": CWLTOOL, "shared_home": shared_home}
    texts = texts_of(site, inventory_of({"n1": host("T4")}, scheduler="slurm", **keys))
    assert [name for name, text in texts.items() if address in text] == ["pull.sh"]
    assert [name for name in ("pull.sh", "gpu.sbatch", "gpu.cwl") if folder not in texts[name]] == []


@pytest.mark.parametrize(
    ("keys", "version", "options"),
    [
        ({"venv": "$SCRATCH/$GROUP/t"}, "25.14.1", "-include_env SCRATCH,GROUP,LICENCE "),
        ({"image": "$SCRATCH/t.sif"}, "10.4.0", "-include_env SCRATCH,LICENCE "),
        ({"venv": "$SCRATCH/t"}, "10.0.9", ""),
    ],
)
def test_a_dags_nodes_get_the_variables_that_they_need(site, keys, version, options):
    pool = {"environments": {"e": keys | TORCH}, "version": version, "job_lines": ['+Licence = "$ENV(LICENCE)"']}
    texts = texts_of(site, inventory_of({"n1": host("T4")}, **pool))
    assert f"condor_submit_dag {options}study.dag" in "".join(texts.values())


@pytest.mark.parametrize(("version", "has_it"), [("10.0.9", False), ("10.7.1", False), ("10.8.0", True)])
def test_condor_status_gets_only_options_that_its_release_has(site, version, has_it):
    texts = texts_of(site, inventory_of({"n1": host("T4")}, version=version))
    assert ("condor_status -gpus" in "".join(texts.values())) == has_it


@pytest.mark.parametrize("scheduler", ["htcondor", "slurm"])
@pytest.mark.parametrize("launch", ["modules", "own venv", "own conda", "sif", "address"])
@pytest.mark.parametrize("others", [{}, {"c": {}}])
def test_an_arm_environment_is_made_and_used_only_in_jobs(site, scheduler, launch, others):
    environments = {"e": LAUNCHES[launch] | {"arch": "aarch64", "architectures": "sm_90"}}
    hosts = {"a": host("GH200 480GB", arch="aarch64"), **others}
    site.with_packaged_series(inventory_of(hosts, scheduler=scheduler, environments=environments))
    opened = site.open()
    assert list(map(str, opened.findings)) == []
    runs = (step for walk in opened.walks for step in walk.steps if isinstance(step, Run) and not step.hidden)
    typed = "\n".join(step.snippet.text for step in runs if step.place.role == "login")
    assert any("pip install" in walk.lesson_text for walk in opened.walks)
    assert re.findall(r".*(?:pip install|conda create|-m venv|import torch|apptainer build).*", typed) == []
    assert re.findall(r"apptainer pull (?!--disable-cache --arch arm64).*", typed) == []


@pytest.mark.parametrize(
    ("path", "expanded"),
    [("$TMPDIR", "/t"), ("/my scratch/$USER", "/my scratch/u"), ("~", "/h"), ("~/a`b`", "/h/a`b`"), ("/a;b", "/a;b")],
)
def test_a_storage_areas_path_keeps_its_variables_in_a_shell_snippet(site, path, expanded):
    inventory = inventory_of({"n1": host("T4")}, storage={"area": {"path": path}})
    script = '{% set path = about.access.areas[0].path %}printf "%s\\n" --to={{ path }} "{{ path ~ "/$x" }}"\n'
    site.write({"inventory.yml": inventory, "docs/index.md": '{{ run("a.sh.j2") }}', "snippets/a.sh.j2": script})
    variables = {"TMPDIR": "/t", "USER": "u", "HOME": "/h"}
    printed = subprocess.check_output(["/bin/bash", "-c", site.open().walks[0].text], env=variables, text=True)
    assert printed.splitlines() == [f"--to={expanded}", f"{expanded}/$x"]
