"""Pages and inventories for software that is not Python, and for a part of the pool's GPUs."""

import pytest

from pooldocs.schedulers import scheduler_of
from support import host, inventory_of, slurm_with

CARDS = {
    "a40": "NVIDIA A100-SXM4-40GB",
    "a80": "NVIDIA A100-SXM4-80GB",
    "l40": "NVIDIA L40",
    "l40s": "NVIDIA L40S",
    "v100": "Tesla V100-PCIE-32GB",
}
HOSTS = {key: host({"name": name, "gres": key}, partitions=["gpu"]) for key, name in CARDS.items()}
HOSTS["mi"] = host({"name": "AMD Instinct MI250X", "gres": "mi250"}, driver=None, partitions=["gpu"])
CUDA = {"cuda": {"modules": ["CUDA/12.6.0"]}}


def page(site, front, body="", environments=CUDA, **keys):
    text = f"---\n{front}\n---\n# A\n\n{body}\n"
    return site.write({"inventory.yml": slurm_with(environments, HOSTS, **keys), "docs/index.md": text})


def messages(site):
    return [f"{finding.message} {finding.fix}" for finding in site.open().findings]


@pytest.mark.parametrize(
    ("front", "wanted"),
    [
        ("gpu_models: [A100]", "a40 a80"),
        ("gpu_models: a100 80 GB", "a80"),
        ("gpu_models: L40, V100", "l40 v100"),
        ("gpu_models: [NVIDIA L40S, H200]", "l40s"),
        ("needs: [nvidia]", "a40 a80 l40 l40s v100"),
    ],
)
def test_a_page_is_only_for_the_gpu_models_that_it_names(site, front, wanted):
    (only,) = page(site, f"per_model: true\n{front}", "{{ model.name }}", {}).open().pages
    assert sorted(walk.model.name for walk in only.walks) == sorted(CARDS[key] for key in wanted.split())


@pytest.mark.parametrize(("front", "allowed"), [("gpu_models: [V100]", {"v100"}), ("needs: nvidia", {*CARDS})])
def test_a_request_without_a_model_keeps_off_the_other_gpus(site, front, allowed):
    page(site, front, '{{ run("a.sh.j2") }}', {}).write({"snippets/a.sh.j2": "srun {{ request_options(none) }} true"})
    (walk,) = site.open().pages[0].walks
    (match,) = scheduler_of(walk.pool).match(walk.text, "a.sh", walk.pool)
    assert set() < set(match.hosts) <= allowed


def test_a_gpu_model_that_nobody_knows_is_an_error(site):
    assert "no GPU model `Tesla V10O`" in messages(page(site, "gpu_models: [Tesla V10O]"))[0]


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        ("neds", "needs"),
        ("lvie", "live"),
        ("descripton", "description"),
        ("per-model", "per_model"),
        ("permodel", "per_model"),
        ("gpus", "gpu_models"),
        ("env", "environment"),
    ],
)
def test_a_key_that_is_close_to_ours_is_reported(site, key, meant):
    assert messages(page(site, f"{key}: true")) == [f"{key}: this key is not known. Did you mean `{meant}`?"]


def test_the_keys_of_other_plugins_are_left_alone(site):
    keys = [
        "title",
        "tags",
        "hide",
        "icon",
        "date",
        "authors",
        "template",
        "status",
        "search",
        "comments",
        "port",
        "draft",
        "slug",
        "links",
    ]
    assert page(site, "\n".join(f"{key}: a" for key in keys)).codes() == []


def test_an_environment_needs_no_python(site):
    page(site, "environment: md", '{{ run("a.sh.j2") }}', {"md": {"modules": ["GROMACS/2025.2"]}})
    site.write({"snippets/a.sh.j2": "{{ env.launch.enter }}\ngmx --version\n"})
    assert site.codes() == []
    assert "module load GROMACS/2025.2\ngmx" in site.markdown()


@pytest.mark.parametrize("printed", ["model.memory", "model.memory | string", "'It has ' ~ model.memory"])
def test_a_missing_value_is_named_with_its_gpu(site, printed):
    inventory = inventory_of({"n1": host({"name": "Acme Z9", "capability": "8.6"})}, [])
    site.write({"inventory.yml": inventory, "docs/index.md": f"---\nper_model: true\n---\n{{{{ {printed} }}}}\n"})
    assert any("gives no `memory` for GPU model Acme Z9" in message for message in messages(site))


@pytest.mark.parametrize(("module", "targets"), [("CUDA/12.6.0", [70, 80, 89]), ("cuda/13.0", [80, 89])])
def test_gencode_covers_the_gpus_that_the_toolkit_serves(site, module, targets):
    page(site, "environment: cuda", '{{ run("a.sh.j2") }}', {"cuda": {"modules": [module]}})
    site.write({"snippets/a.sh.j2": "nvcc {{ gencode(env) }} a.cu\n"})
    options = " ".join(f"-gencode arch=compute_{target},code=sm_{target}" for target in targets)
    assert f"nvcc {options} a.cu" in site.markdown()


def test_check_knows_the_sites_commands_and_variables(site):
    block = "```sh\nsinteractive -p {} --gres=gpu:v100:1\n```\n"
    site.write({"notes.md": "\n".join(map(block.format, ["gpu", "gone", "$GOOD", "$BAD"]))})
    page(site, "title: A", commands={"sinteractive": "salloc"}, variables={"GOOD": "gpu", "BAD": "older"})
    output = site.pooldocs("check", "notes.md").output
    assert [line.split(":")[1] for line in output.splitlines() if ": error" in line] == ["6", "14"]
