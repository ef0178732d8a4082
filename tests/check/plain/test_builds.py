"""Install lines, conda's files and image tags in plain docs, against the pool's GPUs and drivers."""

import json

import pytest

H100, V100, P100, B200 = "NVIDIA H100 80GB HBM3", "Tesla V100-SXM2-32GB", "Tesla P100-PCIE-16GB", "NVIDIA B200"
WHEELS = "https://download.pytorch.org/whl"


@pytest.fixture
def judged(tree, found):
    """Return the lines and codes of the findings in one block, on a pool with one GPU model."""

    def check(code, gpu, driver="570.86.15", label="bash", arch="x86_64", name="page.md"):
        host = {"driver": driver, "arch": arch, "gpus": [{"name": gpu, "count": 4}]}
        inventory = {"format": 1, "pools": {"site": {"scheduler": "slurm", "hosts": {"node1": host}}}}
        tree.write({"inventory.yml": json.dumps(inventory)})
        return found(f"```{label}\n{code}\n```\n" if name == "page.md" else code, name=name)

    return check


@pytest.mark.parametrize(
    ("case", "expected", "words"),
    [
        ("conda-install-line", [("page.md", 4, "ptx-only")], "pytorch 1.13.1 for CUDA 11.7"),
        ("image-tag-unjudged", [("job.sbatch", 4, "unfit-image")], "needs driver 580"),
        ("find-links-install", [("with.md", 4, "replaces-pin"), ("without.md", 4, "replaces-pin")], "capability 9.0"),
        ("arm-install-line", [("page.md", 5, "replaces-pin")], "On Arm, this line installs the CPU build"),
        ("nv-after-image", [("job.sbatch", 4, "option-after-image")], "before the image"),
        ("gpu-partition-no-gpu", [("job.sbatch", 2, "no-gpu")], "asks for none"),
    ],
)
def test_case(site, case, expected, words):
    findings = json.loads(site.with_case(f"docs/{case}").pooldocs("check", ".", "--format", "json").stdout)["findings"]
    assert [(each["file"], each["line"], each["code"]) for each in findings] == expected
    assert words in findings[0]["message"]


@pytest.mark.parametrize(
    ("line", "gpu", "driver", "code"),
    [
        ("mamba install pytorch pytorch-cuda=12.4 -c pytorch -c nvidia", H100, "570.86.15", None),
        ("mamba install pytorch pytorch-cuda=12.4 -c pytorch -c nvidia", B200, "570.86.15", "replaces-pin"),
        ("conda install -y pytorch=2.1 pytorch-cuda=12.1 -c pytorch", V100, "470.57.02", "replaces-pin"),
        ("conda install pytorch::pytorch cudatoolkit=11.3", H100, "570.86.15", "ptx-only"),
        ("micromamba create -n x 'pytorch=2.9.1=cuda130*'", V100, "580.65.06", "replaces-pin"),
        ("conda install -c conda-forge tensorflow cudatoolkit=11.2", H100, "570.86.15", "ptx-only"),
        ("conda install -c conda-forge cuda-toolkit=13.0", H100, "570.86.15", "replaces-pin"),
        ("conda install pytorch=1.13 cpuonly -c pytorch", H100, "570.86.15", None),
        ("conda create -n pytorch python=3.12", H100, "570.86.15", None),
        (f"pip install torch==2.0.1 -f {WHEELS}/cu117/torch_stable.html", H100, "570", "replaces-pin"),
        (f"pip install torch==2.0.1 -f {WHEELS}/cu118/torch_stable.html", H100, "570", None),
        (f"pip install {WHEELS}/torch-2.0.1%2Bcu117-cp310-cp310-linux_x86_64.whl", H100, "570", "replaces-pin"),
        (f"pip install torch==1.9.0+cu111 -f {WHEELS}/torch_stable.html", H100, "570", "ptx-only"),
        ("apptainer pull docker://nvcr.io/nvidia/pytorch:25.03-py3", V100, "570.86.15", "unfit-image"),
        ("apptainer pull docker://nvcr.io/nvidia/pytorch:24.01-py3", V100, "570.86.15", None),
        ("apptainer pull docker://nvcr.io/nvidia/pytorch:25.09-py3", H100, "550.54.14", "unfit-image"),
        ("srun --gpus=1 --container-image=nvcr.io#nvidia/tensorflow:22.04-tf2-py3 ./run", H100, "570", "ptx-only"),
        ("singularity pull docker://pytorch/pytorch:2.8.0-cuda12.8-cudnn9-runtime", P100, "570", "unfit-image"),
        ("singularity pull docker://pytorch/pytorch:1.0.1-cuda10.0-cudnn7-runtime", H100, "570", "ptx-only"),
        ("podman run nvidia/cuda:11.6.1-base-ubuntu20.04 nvidia-smi", H100, "570.86.15", None),
        ("podman run nvcr.io/nvidia/cuda:13.0.1-devel-ubuntu24.04 ./run", V100, "580.65.06", "unfit-image"),
        ("# apptainer pull docker://nvidia/cuda:13.0.1-devel-ubuntu24.04", V100, "580.65.06", None),
    ],
)  # fmt: skip
def test_a_line_is_judged_by_driver_and_gpu_code(judged, line, gpu, driver, code):
    assert judged(line, gpu, driver) == ([(2, code)] if code else [])


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("conda install -c conda-forge pytorch-gpu", "conda's pytorch-gpu"),
        ("pip install --no-index torch", "torch from another source"),
        ("apptainer pull docker://nvcr.io/hpc/gromacs:2023.2", "nvcr.io/hpc/gromacs:2023.2"),
        ("apptainer pull docker://pytorch/pytorch:latest", "pytorch/pytorch:latest"),
        ("apptainer pull docker://nvcr.io/nvidia/pytorch:31.01-py3", "nvcr.io/nvidia/pytorch:31.01-py3"),
    ],
)
def test_a_build_that_is_not_known_is_called_unknown(judged, tree, line, title):
    assert judged(line, H100) == []
    notes = tree.pooldocs("check", "docs").output
    assert f"docs/page.md:2: note: Whether {title} runs on the GPUs is unknown" in notes


ENVIRONMENT = """\
name: lab
channels: [pytorch, nvidia]
dependencies:
  - python=3.10
  - pytorch=1.13.1
  - pytorch-cuda=11.7
  - pip:
      - --extra-index-url https://example.org/simple
      - jax[cuda13]"""


def test_an_environment_file_is_judged_alone_and_in_a_page(judged, tree):
    assert judged(ENVIRONMENT, H100, name="environment.yml") == [(5, "ptx-only"), (9, "replaces-pin")]
    (tree.folder / "docs/environment.yml").unlink()
    for label in ("yaml", ""):
        assert judged(ENVIRONMENT, H100, label=label) == [(6, "ptx-only"), (10, "replaces-pin")]
    assert judged(ENVIRONMENT.replace("11.7", "11.8"), H100, "580.65.06", "yaml") == []
    assert judged("dependencies:\n  - pytorch\n ...: [", H100, label="yaml") == []
    assert "PyTorch from a file that is not valid YAML" in tree.pooldocs("check", "docs").output


@pytest.mark.parametrize(
    ("label", "lines"), [("dockerfile", "# Base\nFROM"), ("singularity", "Bootstrap: docker\nFrom:")]
)
def test_the_base_of_an_image_is_judged(judged, label, lines):
    assert judged(f"{lines} nvidia/cuda:13.0.0-devel-ubuntu24.04", H100, label=label) == [(3, "unfit-image")]


def test_an_image_is_judged_on_the_gpus_that_its_job_can_get(found):
    job = (
        "#!/bin/bash\n#SBATCH -p gpu --gres=gpu:TYPE:1\napptainer run --nv docker://nvcr.io/nvidia/pytorch:25.03-py3\n"
    )
    assert found(job.replace("TYPE", "a100"), "docs", "--pool", "campus", name="job.sh") == []
    assert found(job.replace("TYPE", "v100"), "docs", "--pool", "campus", name="job.sh") == [(3, "unfit-image")]


def test_on_arm_only_the_plain_line_gives_the_cpu_build(judged):
    on_arm = {"gpu": "NVIDIA GH200 480GB", "driver": "580.65.06", "arch": "aarch64"}
    assert judged("uv pip install torch==2.8.0", **on_arm) == [(2, "replaces-pin")]
    assert judged(f"pip install torch==2.8.0 --index-url {WHEELS}/cu129", **on_arm) == []
    assert judged(f"pip install torch==2.8.0 --index-url {WHEELS}/cpu", **on_arm) == []
    assert judged("apptainer pull docker://nvcr.io/nvidia/pytorch:25.03-py3", **on_arm) == []


@pytest.mark.parametrize(
    ("line", "is_late"),
    [
        ("singularity run docker://ubuntu:24.04 --nv", True),
        ("srun apptainer exec -B /data $HOME/tools.sif --rocm python train.py", True),
        ("apptainer exec --nv tools.sif ./solver --nv", False),
        ("apptainer exec --fusemount host:sshfs --nv tools.sif ./solver", False),
    ],
)
def test_an_option_after_the_image(judged, line, is_late):
    assert judged(line, H100) == ([(2, "option-after-image")] if is_late else [])


@pytest.mark.parametrize(
    ("options", "command", "is_flagged"),
    [
        ("--mem=8G", "srun nvidia-smi -L", True),
        ("-n2", "srun --gpus-per-task=1 ./solver", True),
        ("--mem=8G", "command -v nvidia-smi", False),
        ("--exclusive", "nvidia-smi", False),
        ("--nodes=1", "nvidia-smi", False),  # The partition may give out whole nodes.
        ("--gres=<gpus>", "nvidia-smi", False),
        ("--gres=shard:1", "nvidia-smi", False),
    ],
)
def test_a_job_that_uses_a_gpu_must_ask_for_one(judged, options, command, is_flagged):
    assert judged(f"#!/bin/bash\n#SBATCH {options}\n{command}", H100) == ([(2, "no-gpu")] if is_flagged else [])


def test_a_resource_other_than_gpus_is_called_unchecked(site):
    assert "The resource `platter` is not checked" in site.with_case("docs/other-gres").pooldocs("check", ".").output


def test_a_reservation_is_called_unchecked(judged, tree):
    assert judged("sbatch --reservation=course2026 job.sh", H100) == []
    assert "`--reservation` is not checked" in tree.pooldocs("check", "docs").output
