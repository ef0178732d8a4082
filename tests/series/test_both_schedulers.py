"""The series as a whole, on a site with Slurm alone and on sites with two pools."""

import json
import re

import pytest
import yaml

from pooldocs.pool import compat
from pooldocs.tutorial import Save
from support import EXAMPLE, MATLAB, host, inventory_of

T4 = {"name": "T4", "gres": "t4", "count": 2}
SOFTWARE = {**MATLAB, "cwltool": {"version": "3.3.20260925135507"}}
NODES = {"g1": host(T4, partitions=["gpu"]), "c1": {"partitions": ["cpu"]}}


def slurm(hosts=NODES, **keys):
    return inventory_of(hosts, **{"scheduler": "slurm", "version": "24.11.4", "software": SOFTWARE, **keys})


def part_numbers(site):
    """The number that each page gives below its title."""
    found = {uri: re.search(r"\nPart (\d) of ", text) for uri, text in site.open().publish().markdown.items()}
    return {uri: int(line[1]) for uri, line in found.items() if line}


def saved(site, uri, name):
    (page,) = (page for page in site.open().pages if page.uri == uri)
    return next(
        step.snippet.text for step in page.walks[0].steps if isinstance(step, Save) and step.snippet.name == name
    )


def test_a_slurm_site_has_the_whole_series_and_no_word_of_htcondor(site):
    site.with_series(slurm()).html()
    pages = [path for path in (site.folder / "site").glob("*/index.html") if path.parent.name != "authors"]
    assert {"matlab", "many-jobs", "cwl", "interactive", "several-gpus"} <= {path.parent.name for path in pages}
    downloads = [path for path in (site.folder / "site/downloads").rglob("*.*") if path.suffix != ".gz"]
    assert [path for path in (*pages, *downloads) if "condor" in path.read_text().lower()] == []
    assert "Another part" not in "".join(path.read_text() for path in pages)


@pytest.mark.parametrize(
    ("inventory", "order"),
    [
        (slurm(), []),
        (inventory_of({"a": host("T4")}), ["setup.md", "gpu-job.md", "many-jobs.md", "monitoring.md", "operating.md"]),
    ],
)
def test_the_parts_count_from_one_without_a_gap(site, inventory, order):
    assert part_numbers(site.with_series(inventory)) == {uri: number for number, uri in enumerate(order, 1)}


@pytest.mark.parametrize("first", ["lab", "campus"])
def test_htcondors_parts_keep_their_addresses_whichever_pool_is_first(site, first):
    tree = yaml.safe_load(EXAMPLE)
    tree["pools"] = {first: tree["pools"][first]} | tree["pools"]
    found = part_numbers(site.with_series(json.dumps(tree, default=str)))
    assert (found["many-jobs.md"], found["operating.md"], len(found)) == (4, 6, 6)
    assert "](slurm-job.md" in site.markdown("many-jobs-campus.md")
    assert "condor" not in site.markdown("many-jobs-campus.md").lower()


def test_a_page_whose_jobs_use_a_gpu_asks_for_the_chosen_or_the_recommended_one(site):
    opened = site.with_series().open()
    asks_for_gpu = re.compile(r"request_gpus = [1-9]|--gres=gpu").search
    pages = [page for page in opened.pages if any(asks_for_gpu(walk.lesson_text) for walk in page.walks)]
    assert {"gpu-job.md", "slurm-job.md"} < {page.uri for page in pages}
    for page in pages:
        if not (page.walks[0].per_environment or page.for_administrators):
            models = compat.best_first(page.pool)
            assert [walk.model for walk in page.walks] == (models[:1] if page.takes_one_walk else models), page.uri
            for walk in page.walks:
                assert (walk.model.gpus[0].gres or walk.model.device_name) in walk.lesson_text, page.uri


@pytest.mark.parametrize(
    ("hosts", "keys", "options"),
    [
        (NODES, {}, ["--partition=cpu"]),
        ({"g1": host(T4, partitions=["all"]), "c1": {"partitions": ["all"]}}, {}, ["--partition=all", "--exclude=g1"]),
        ({"g1": host(T4), "c1": {}}, {"job_lines": ["--qos=low"]}, ["--exclude=g1", "--qos=low"]),
        (NODES, {"partitions": {"cpu": {"members": False}}}, ["--partition=gpu"]),
        (NODES | {"c2": {"partitions": ["main"]}}, {"partitions": {"main": {"default": True}}}, ["--partition=main"]),
        ({"c0": {"partitions": ["arm"], "arch": "aarch64"}} | NODES, {}, ["--partition=cpu"]),
    ],
)
def test_a_job_without_a_card_keeps_off_the_gpu_nodes_where_it_can(site, hosts, keys, options):
    assert site.with_series(slurm(hosts, **keys)).codes() == []
    script = saved(site, "matlab.md", "matlab.sbatch")
    assert re.findall(r"#SBATCH (--(?:partition|exclude|qos|gres)\S+)", script) == options


@pytest.mark.parametrize("shared", [True, False])
def test_slurms_pages_say_whether_the_nodes_see_the_home_folder(site, shared):
    pages = site.with_series(slurm(shared_home=shared)).open().publish().markdown
    for uri in ("slurm-job.md", "matlab.md", "many-jobs.md", "cwl.md", "interactive.md", "several-gpus.md"):
        assert ("do not see your home folder" in pages[uri]) != shared, uri


@pytest.mark.parametrize(
    ("inventory", "true", "false"),
    [
        (
            inventory_of({"a": host({"name": "A30 MIG 1g.6gb", "count": 4})}),
            "four MIG instances",
            r"four GPUs|whole card[,.]",
        ),
        (inventory_of({"a": host("T4", "A30 MIG 2g.12gb")}), "one GPU and one MIG instance", "two GPUs"),
        (inventory_of({"a": host("T4", divide=2), "b": host("T4")}), "not every one of them is", "for the other cards"),
        (inventory_of({"a": host("T4", cpus=1)}, divide=2), "too few CPUs", r"share\.submit"),
        (inventory_of({"a": host("T4", memory="3 GiB")}, repeat=2), "too little RAM", r"share\.submit"),
        (inventory_of({"a": host("T4")}, ["2.17.0+cu134"]), "the file cannot say", "stays right|Keep that line whole"),
    ],
)
def test_part_two_is_true_of_odd_pools(site, inventory, true, false):
    page = site.with_series(inventory).markdown("gpu-job.md")
    assert true in page
    assert re.findall(false, page) == []


def test_a_card_in_two_partitions_passes_a_strict_check(site):
    hosts = {"a": host(T4, partitions=["gpu", "short"]), "b": host(T4, partitions=["long"])}
    assert site.with_series(slurm(hosts)).pooldocs("check", "--strict").exit_code == 0


@pytest.mark.parametrize(
    ("environment", "numpy"),
    [
        ({"torch": "2.2.2+cu118"}, "'numpy<2'"),
        ({"packages": ["torch==2.1.2+cu118", "scipy"]}, "'numpy<2'"),
        ({"packages": ["torch==2.1.2+cu118", "NumPy==1.24.4"]}, "NumPy==1.24.4"),
        ({"torch": "2.3.1+cu118"}, "numpy"),
    ],
)
def test_an_install_upgrades_pip_first_and_takes_a_numpy_that_torch_can_use(site, environment, numpy):
    page = "---\nneeds: pytorch\n---\n{{ run('install.sh.j2') }}"
    environments = {"mine": {"venv": "~/torch", **environment}}
    site.write({"docs/index.md": page, "snippets/install.sh.j2": "{{ about.software.recipe.whole }}\n"})
    (walk,) = site.write({"inventory.yml": slurm(environments=environments)}).open().walks
    installs = re.findall(r"pip install --no-cache-dir --require-virtualenv (.*)", walk.text)
    assert (installs[0], installs[-1].split()[-1]) == ("--upgrade pip", numpy)


@pytest.mark.parametrize(("torch", "is_left_out"), [("2.9.1+cu128", True), ("2.9.1+cu126", False)])
def test_the_page_says_why_pip_gets_a_version_without_its_suffix(site, torch, is_left_out):
    page = "---\nneeds: pytorch\n---\n{% include 'gpu/making.md' %}"
    site.with_packaged_series(slurm(environments={"mine": {"venv": "~/torch", "torch": torch}}), series=["pool"])
    text = site.write({"docs/own.md": page}).markdown("own.md")
    assert ("leaves out `+cu128`" in text, f"torch=={torch}" in text) == (is_left_out, not is_left_out)
