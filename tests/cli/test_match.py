import json

import pytest

from support import SHARED, host, inventory_of, needs_samples

ALL = ["NVIDIA GeForce GTX 1080", "NVIDIA TITAN X (Pascal)", "NVIDIA TITAN RTX"]


def answer(site, path, *options):
    result = site.pooldocs("match", str(path), "--format", "json", *options)
    data = json.loads(result.stdout)
    return result.exit_code, [gpu["name"] for gpu in data["gpus"]], {f["code"] for f in data["findings"]}


def test_it_says_why_each_other_card_is_refused(site):
    site.write({"job.sub": "executable = x\nrequest_gpus = 1\ngpus_minimum_capability = 7\nqueue\n"})
    output = site.pooldocs("match", "job.sub").output
    assert "NVIDIA TITAN RTX on gpu-b (environments that run there: pytorch)" in output
    assert "NVIDIA GeForce GTX 1080 on gpu-a: fails `Capability >= 7`: Capability is 6.1" in output
    data = json.loads(site.pooldocs("match", "job.sub", "--format", "json").stdout)
    assert data["gpus"] == [{"host": "gpu-b", "name": "NVIDIA TITAN RTX"}]


def test_the_environment_is_found_in_the_wrapper(site):
    inventory = inventory_of({"a": host("GTX 1080"), "b": host("RTX 5090")}, ["2.8.0+cu126", "2.8.0+cu128"])
    site.write({"inventory.yml": inventory, "j/job.sub": "executable = run.sh\nrequest_gpus = 1\nqueue\n"})
    assert answer(site, "j/job.sub")[::2] == (0, set())
    assert answer(site, "j/job.sub", "--environment", "env0")[::2] == (1, {"wrong-card"})
    site.write({"j/run.sh": "exec /envs/1/bin/python x.py\n"})
    assert "GTX 1080 on a, where torch 2.8.0+cu128 has no code" in site.pooldocs("match", "j/job.sub").output


def test_htcondors_own_functions_work_in_a_fresh_process(site):
    site.write({"job.sub": 'executable = x\nrequirements = split(Machine, "-")[0] == "cpu"\nqueue\n'})
    assert site.run("pooldocs", "match", "job.sub").stdout == (
        "It asks for no GPU, and can run on cpu-a.\nRefused:\n"
        '  gpu-a and gpu-b: fails `split(Machine, "-")[0] == "cpu"`\n'
    )


def test_what_is_no_request(site):
    assert answer(site, "mkdocs.yml") == (1, [], {"bad-request"})
    assert site.pooldocs("match", "missing.sub").exit_code == 2


@needs_samples
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("llm", (1, [], {"no-match", "not-checked", "repeated-command"})),  # it tests CUDADriverVersion, as two more do
        ("ml_train", (0, ALL[2:], {"not-checked"})),
        ("pixi_mnist", (0, ALL[2:], set())),
        ("tensorflow_legacy", (1, [], {"no-match", "not-checked"})),
        ("vllm", (1, [], {"no-match", "not-checked"})),
    ],
)
def test_other_peoples_submit_files(site, name, expected):
    assert answer(site, SHARED / f"samples/submit/chtc_{name}.sub") == expected
