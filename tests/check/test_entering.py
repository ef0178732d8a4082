"""A job is judged by the environment that it really enters. Only `legacy` runs on the P100 of partition `old`."""

import pytest

from support import host, inventory_of, slurm_with

NEW = ["torch==2.8.0+cu128"]
ENVIRONMENTS = {
    "recent": {"python": "/envs/recent/bin/python", "packages": NEW},
    "legacy": {"modules": ["Python/3.11", "PyTorch/2.8.0-cu126"], "packages": ["torch==2.8.0+cu126"]},
    "module": {"modules": ["Python/3.11", "PyTorch/2.8.0-cu128"], "packages": NEW},
    "own": {"modules": ["Python/3.11"], "venv": "~/project/.venv", "packages": NEW},
    "scratch": {"venv": "$SCRATCH/e", "packages": NEW},
    "conda": {"conda": "/apps/conda/envs/learn", "packages": NEW},
    "named": {"conda": "deep", "packages": NEW},
    "image": {"image": "/images/new.sif", "packages": NEW},
    "jax": {"modules": ["JAX/0.10.2"], "packages": ["jax[cuda13]==0.10.2"]},
}
ON_THE_P100 = "#!/bin/bash\n#SBATCH -p old --gres=gpu:1\n"
CUDA = "python -c 'import torch; torch.ones(1).cuda()'"


def findings(site, files, page=None, inventory=None):
    page = page or "".join(f'{{{{ {"run" if name.startswith("do") else "save"}("{name}") }}}}\n' for name in files)
    snippets = {f"snippets/{name}": text for name, text in files.items()}
    site.write({"inventory.yml": inventory or slurm_with(ENVIRONMENTS), "docs/index.md": page, **snippets})
    return [finding for finding in site.open().findings if finding.code not in ("stale-pin", "shellcheck")]


def codes(*arguments, **options):
    return [finding.code for finding in findings(*arguments, **options)]


@pytest.mark.parametrize(
    "script",
    [
        "/envs/recent/bin/python -V",
        "srun -n 1 --label /envs/recent/bin/torchrun --version",
        "source /envs/recent/bin/activate\npython -V",
        'ENV=/envs/recent\n. "${ENV}/bin/activate" && time python3 -V',
        'export PATH="/envs/recent/bin:$PATH"\npython -V',
        "module load Python/3.11 PyTorch/2.8.0-cu128\npython -V",
        "module -q add PyTorch/2.8.0-cu128\n/usr/local/bin/mine",
        "ml PyTorch/2.8.0-cu126\nml PyTorch/2.8.0-cu128\npython -V",
        "ml PyTorch/2.8.0-cu126\nmodule swap PyTorch PyTorch/2.8.0-cu128\npython -V",
        "module load JAX\npython -V",
        'module load PyTorch/2.8.0-cu126\nsource "$HOME/project/.venv/bin/activate"\npython -V',
        "cd ~/project\nsource .venv/bin/activate\npython -V",
        "source ${SCRATCH}/e/bin/activate\npython -V",
        "conda activate /apps/conda/envs/learn/\npython -V",
        "conda activate learn\npython -V",
        "source activate deep\npython -V",
        "conda run --no-capture-output -n deep python -V",
        "uv run --project ~/project python -V",
        "cd $HOME/project && uv run python -V",
        "uv run --with torch==2.8.0 python -V",
        "apptainer exec --nv -B /data /images/new.sif python -V",
        "srun singularity run --nv /images/new.sif",
        "apptainer exec --nv docker://pytorch/pytorch:2.9.1-cuda12.8-cudnn9-runtime python -V",
        "bash -c 'source /envs/recent/bin/activate; python -V'",
        "./inner.sh -V",
        "source ./enter.sh\npython -V",
    ],
)
def test_each_way_of_entering_is_seen(site, script):
    helpers = {"inner.sh": '#!/bin/sh\nexec /envs/recent/bin/python "$@"\n', "enter.sh": "conda activate deep\n"}
    assert codes(site, {"job.sbatch": f"{ON_THE_P100}{script}\n", **helpers}) == ["wrong-card"]


@pytest.mark.parametrize(
    "script",
    [
        "nvidia-smi",
        "python -V",
        "# /envs/recent/bin/python\necho /envs/recent/bin/python",
        "/envs/recent2/bin/python -V",
        "module load Python/3.11\npython -V",
        "module load PyTorch\npython -V",
        "module load PyTorch/2.8.0-cu126\npython -V",
        "module load PyTorch/2.8.0-cu128\nmodule purge\npython -V",
        "module load PyTorch/2.8.0-cu128\nml -PyTorch\npython -V",
        "module show PyTorch/2.8.0-cu128\nml spider PyTorch/2.8.0-cu128\npython -V",
        "module load PyTorch/2.8.0-cu128\n/usr/bin/python3 -V",
        "conda activate deep\nconda deactivate\npython -V",
        "conda activate deep\nsource ~/other/bin/activate\npython -V",
        "(conda activate deep)\npython -V",
        "conda activate deep\napptainer exec --nv /images/other.sif python -V",
        "uv run --project ~/other python -V",
    ],
)
def test_a_job_that_enters_none_or_a_fitting_one_passes(site, script):
    assert codes(site, {"job.sbatch": f"{ON_THE_P100}{script}\n"}) == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("srun -p old --gres=gpu:1 python -V", ["wrong-card"]),
        ("sbatch -p old --gres=gpu:1 --wrap 'python -V'", ["wrong-card"]),
        ("sbatch job.sbatch", ["wrong-card"]),
        ("conda deactivate\n(conda activate deep && srun -p old --gres=gpu:1 python -V)", ["wrong-card"]),
        ("echo deactivate\nsrun -p old --gres=gpu:1 python -V", ["wrong-card"]),
        ("grep -n deactivate job.sbatch\nsrun -p old --gres=gpu:1 python -V", ["wrong-card"]),
        ("type deactivate\nsrun -p old --gres=gpu:1 python -V", ["wrong-card"]),
        ("source deactivate\nsrun -p old --gres=gpu:1 python -V", []),
        ("micromamba deactivate\nsrun -p old --gres=gpu:1 python -V", []),
        ("srun -p old --gres=gpu:1 hostname", []),
        ("srun -p old --gres=gpu:1 --export=NONE python -V", []),
        ("conda deactivate\nsrun -p old --gres=gpu:1 python -V", []),
    ],
)
def test_a_slurm_job_inherits_the_terminal(site, command, expected):
    files = {"job.sbatch": f"{ON_THE_P100}python -V\n", "do-1.sh": "conda activate deep\n", "do-2.sh": command}
    assert codes(site, files) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("executable = /envs/recent/bin/python", ["wrong-card"]),
        ("executable = plain.sh", []),
        ("executable = plain.sh\ngetenv = true", ["wrong-card"]),
        ("executable = plain.sh\ncontainer_image = /images/new.sif", ["wrong-card"]),
        ("container_image = docker://pytorch/pytorch:2.9.0-cuda13.0-cudnn9-runtime", ["wrong-card"]),
        ("executable = plain.sh\ncontainer_image = docker://pytorch/pytorch:2.8.0-cuda12.6-cudnn9-runtime", []),
    ],
)
def test_on_htcondor(site, lines, expected):
    inventory = inventory_of({"n": host("GTX 1080", "T4")}, environments=ENVIRONMENTS)
    files = {"job.sub": f"{lines}\nrequest_gpus = 1\nqueue\n", "plain.sh": "#!/bin/sh\npython -V\n"}
    files["do.sh"] = "conda activate deep\ncondor_submit job.sub\n"
    assert codes(site, files, inventory=inventory) == expected


@pytest.mark.parametrize(
    ("argument", "script", "expected"),
    [
        ('environment="recent"', "./opaque", ["wrong-card"]),
        ("environment=none", "/envs/recent/bin/python -V", []),
        ('environment="none"', "/envs/recent/bin/python -V", []),
        ('environment="resent"', "true", ["template"]),
    ],
)
def test_a_step_can_say_which_it_uses(site, argument, script, expected):
    page = f'{{{{ save("job.sbatch", {argument}) }}}}\n{{{{ save("opaque") }}}}'
    assert codes(site, {"job.sbatch": f"{ON_THE_P100}{script}\n", "opaque": "binary"}, page) == expected


@pytest.mark.parametrize(("first", "second", "expected"), [("new", "old", ["wrong-card"]), ("old", "new", [])])
def test_a_script_that_is_saved_again_counts_as_it_was_then(site, first, second, expected):
    files = {"old/go.sh": "ml PyTorch/2.8.0-cu126\npython -V\n", "new/go.sh": "conda activate deep\npython -V\n"}
    files["do.sh"] = "srun -p old --gres=gpu:1 bash go.sh\n"
    page = f'{{{{ save("{first}/go.sh") }}}}\n{{{{ run("do.sh") }}}}\n{{{{ save("{second}/go.sh") }}}}'
    assert codes(site, files, page) == expected


def test_a_named_environment_is_the_snippets_env_and_fence(site):
    findings(
        site, {"go.sh.j2": "srun {{ fence }} {{ env.launch.python }} -V"}, '{{ run("go.sh.j2", environment="jax") }}'
    )
    assert site.open().walks[0].steps[0].snippet.text == "srun --partition=new --gres=gpu:h100:1 python3 -V"


@pytest.mark.parametrize(
    ("request_line", "script", "expected"),
    [
        ("-p new", f"/envs/recent/bin/{CUDA}", ["no-gpu"]),
        ("-p new", "python insists.py", ["no-gpu"]),
        ("-p new", "python asks.py", []),
        ("-p new", "python -c 'import torch'", []),
        ("-p new -G 1", f"apptainer exec /images/new.sif {CUDA}", ["no-nv"]),
        ("-p new -G 1", "apptainer exec /images/new.sif --nv python -V", ["option-after-image"]),
        ("-p new -G 1", f"singularity exec any.sif {CUDA}", ["no-nv"]),
        ("-p new -G 1", f"APPTAINER_NV=1 apptainer exec /images/new.sif {CUDA}", []),
        ("-p new -G 1", f'apptainer exec "$OPTIONS" /images/new.sif {CUDA}', []),
        ("-p new -G 1", "apptainer exec /images/new.sif ls", []),
        ("-p new -G 1", "apptainer exec PyTorch.sif python -V", ["no-nv"]),
        ("-p new -G 1", "apptainer run docker://registry.example/ml/tensorflow:2", ["no-nv"]),
        ("-p new -G 1", "apptainer exec --nv pytorch.sif python -V", []),
        ("-p new -G 1", "apptainer exec pytorch-cpu.sif python -V", []),
        ("-p new -G 1", "apptainer exec /torch/ajax.sif python -V", []),
        ("-p new", "apptainer exec pytorch.sif python -V", []),
        ("-p new", "apptainer exec /images/new.sif python -V", []),
    ],
)
def test_a_cuda_job_needs_a_card_and_its_driver(site, request_line, script, expected):
    files = {
        "job.sbatch": f"#!/bin/bash\n#SBATCH {request_line}\n{script}\n",
        "insists.py": "import torch\nassert torch.cuda.is_available()\ntorch.ones(1, device='cuda')\n",
        "asks.py": "import torch\nif torch.cuda.is_available():\n    torch.ones(1).cuda()\n",
    }
    assert codes(site, files) == expected


def test_the_gpu_may_be_asked_for_on_the_command_line(site):
    files = {"job.sbatch": f"#!/bin/bash\n#SBATCH -p new\n{CUDA}\n", "do.sh": "sbatch --gres=gpu:1 job.sbatch\n"}
    assert codes(site, files) == []


@pytest.mark.parametrize("line", ["./a.sh", './a.sh "$@" "$@" "$@" x', "A=$A$A.", "cd $PWD/$PWD"])
def test_a_script_that_would_grow_without_end(site, line):
    files = {"job.sbatch": f"{ON_THE_P100}./a.sh\n", "a.sh": "#!/bin/sh\n" + f"{line}\n" * 50}
    assert set(codes(site, files)) == ({"not-checked"} if "a.sh" in line else set())


def test_match_follows_the_files_beside_the_job(site):
    site.write({"inventory.yml": slurm_with(ENVIRONMENTS), "job.sbatch": f"{ON_THE_P100}bash bin/inner.sh\n"})
    answer = site.write({"bin/inner.sh": "conda activate deep\npython -V\n"}).pooldocs("match", "job.sbatch")
    assert (answer.exit_code, "torch 2.8.0+cu128 has no code for capability 6.0" in answer.output) == (1, True)


INDEX = "--index-url https://download.pytorch.org/whl"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pip install torch==2.8.0", ["no-kernel"]),
        ("python3 -m pip install --upgrade torch", ["no-kernel"]),
        ("/envs/0/bin/pip -q install numpy 'torch>=2.7'", ["no-kernel"]),
        ("source /envs/0/bin/activate\nuv pip install -U torch", ["no-kernel"]),
        (f"pip install torch==2.8.0 {INDEX}/cpu", ["cpu-build"]),
        (f"pip install torch==2.7.1 {INDEX}/cu126", ["replaces-pin"]),
        ("pip install torchvision", ["replaces-pin"]),
        ("pip install -r loose.txt", ["no-kernel"]),
        (f"pip install torch==2.8.0 torchvision {INDEX}/cu126", []),
        ("pip install torch==2.8.0+cu126 transformers", []),
        ("uv pip install torch==2.8.0 --torch-backend=cu126", []),
        ("pip install -c pins.txt torch torchvision", []),
        ("pip install numpy torch-geometric", []),
        ("pip install --dry-run torch", []),
        ("pip download torch", []),
        ("source ~/elsewhere/bin/activate\npip install torch", ["replaces-pin"]),
        (f"~/elsewhere/bin/pip install torch==2.7.1 {INDEX}/cu126", []),
    ],
)
def test_an_install_line_keeps_the_pin(site, line, expected):
    files = {"do.sh": f"true\n{line}\n", "loose.txt": "numpy\ntorch  # any\n", "pins.txt": "torch==2.8.0+cu126\n"}
    found = findings(site, files, inventory=inventory_of({"n": host("GTX 1080")}))
    assert [(f.code, f.file, f.line) for f in found] == [(c, "snippets/do.sh", line.count("\n") + 2) for c in expected]
    assert all("pip install 'torch==2.8.0+cu126'" in finding.fix for finding in found)


@pytest.mark.parametrize(
    ("line", "expected"),
    [("'jax[cuda12]==0.10.2' flax", []), ("-U 'jax[cuda13]'", ["no-kernel"]), ("'jax[cuda12]<0.9'", ["replaces-pin"])],
)
def test_the_same_for_jax(site, line, expected):
    environments = {"e": {"venv": "~/e", "packages": ["jax[cuda12]==0.10.2"]}}
    inventory = inventory_of({"n": host("GTX 1080")}, environments=environments)
    assert codes(site, {"do.sh": f"pip install {line}\n"}, inventory=inventory) == expected


@pytest.mark.parametrize(
    ("case", "command", "status", "code"),
    [
        ("environment-by-activation", ["check"], 1, "wrong-card"),
        ("image-needs-newer-driver", ["match", "job.sub"], 1, "needs driver 580"),
        ("install-line", ["check"], 1, "no-kernel"),
        ("gpu-job-without-gpu", ["check"], 0, "no-gpu"),
    ],
)
def test_the_reported_cases(site, case, command, status, code):
    site.with_case(f"environments/{case}")
    answer = site.pooldocs(*command)
    assert (answer.exit_code, code in answer.output) == (status, True), answer.output
