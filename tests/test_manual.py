import json
import re

import click
import pytest
import yaml
from markdown.extensions.toc import slugify

import manual
from pooldocs.cli import main
from pooldocs.pool.inventory import parse_inventory
from support import REPOSITORY, SiteFolder, host, inventory_of, pasted_from, slurm_with

PAGES = {path.name: path.read_text() for path in manual.MANUAL.glob("*.md")}
NOT_OF_AN_INVENTORY = ("plugins:", "markdown_extensions:", "repos:", "gpu_models:")


def test_the_generated_lists_are_current():
    assert [name for name, text in PAGES.items() if manual.up_to_date(text) != text] == [], "run `make manual`"


def test_every_key_of_the_inventory_is_listed_with_a_meaning():
    for name, entry in manual.entries().items():
        assert f"make manual: {name} " in PAGES["inventory.md"] + PAGES["cluster-rules.md"]
        assert [key for key, declared in entry.KEYS.items() if not declared.description] == []


@pytest.mark.parametrize("page", sorted(PAGES.keys() - {"findings.md"}))
def test_each_piece_of_an_inventory_loads(page):
    """A piece has the keys of the whole file, of a pool or of an environment."""
    for block in re.findall(r"(?ms)^```yaml\n(.*?)^```", PAGES[page]):
        if not block.startswith(NOT_OF_AN_INVENTORY):
            keys = yaml.load(block, yaml.BaseLoader)
            keys = {"environments": {"e": {"modules": "m", **keys}}} if "installed" in keys else keys
            tree = {"format": 1, **(keys if "pools" in keys else {"pools": {"lab": keys}})}
            hosts = {"n": {"partitions": ["gpu"], "gpus": [{"name": "NVIDIA L40S", "gres": "l40s"}]}}
            tree["pools"] = {
                name: {"scheduler": "slurm", "hosts": hosts} | each for name, each in tree["pools"].items()
            }
            assert parse_inventory(json.dumps(tree)).pools


@pytest.mark.parametrize("name", ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"])
def test_the_links_of_the_files_outside_the_site_lead_somewhere(name):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", (REPOSITORY / name).read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (REPOSITORY / path).read_text())
        assert not anchor or anchor in [slugify(heading, "-") for heading in headings], path


@pytest.mark.parametrize("scheduler", ["PBS", "none"])
def test_another_scheduler_is_told_what_pooldocs_serves(site, scheduler):
    output = site.write({"inventory.yml": inventory_of({}, [], scheduler=scheduler)}).pooldocs("check").output
    assert all(text in output for text in ("does not serve other schedulers", "Part 1"))


def test_a_pattern_that_excludes_nothing_is_named(site):
    site.write({"docs/old/a.md": "# A\n", "docs/b.md": "# B\n"})
    output = site.pooldocs("check", "docs", "--exclude", "old/", "--exclude", "/old/").output
    assert ("`--exclude /old/` matches nothing" in output, "`--exclude old/`" in output) == (True, False)


def test_every_option_is_listed_with_a_meaning():
    context, text = click.Context(main), (manual.MANUAL / "commands.md").read_text()
    for name in main.list_commands(context):
        options = [each for each in main.get_command(context, name).params if isinstance(each, click.Option)]
        assert all(option.help for option in options), name
        assert not options or f"make manual: {name} " in text


@pytest.mark.daemons
@pytest.mark.parametrize(
    "scheduler",
    [{}, {"scheduler": "slurm", "version": "24.11.4", "login_lines": ["module load slurm"]}],
    ids=["HTCondor", "Slurm"],
)
def test_the_first_tutorial_works_when_pasted_into_a_new_site(tmp_path, stage, scheduler):
    site = SiteFolder(tmp_path)
    site.pooldocs("new", ".")
    guide = site.read(re.search(r"\[your first tutorial\]\((.+?)\)", site.read("README.md"))[1])
    files = pasted_from(guide[: guide.index("## 5.")])
    worker = host({"name": "Tesla T4", "gres": "t4"}, partitions=["gpu"]) if scheduler else host("Tesla T4")
    site.write(files | {"inventory.yml": inventory_of({"w": worker}, **scheduler)})
    assert site.codes() == []
    rehearsed = site.run(*re.search(r"(?m)^pooldocs test .*", guide)[0].split())
    assert rehearsed.returncode == 0, rehearsed.stdout
    assert all(text in site.markdown("hello.md") for text in ("**Rehearsed**", "GPU 0: Tesla T4"))


@pytest.mark.daemons
def test_the_first_tutorial_runs_pytorch_once_it_makes_the_environment(site, stage):
    guide = (manual.MANUAL / "first-tutorial.md").read_text()
    includes, job_lines = re.findall(r"(?ms)^```jinja\n(.*?)^```", guide[guide.index("## 5.") :])
    inventory = slurm_with({"own": {"venv": "~/envs/own", "torch": "2.8.0+cu126"}})
    site.with_packaged_series(inventory, series=["pool"]).write(pasted_from(guide))
    site.replace("docs/hello.md", "nvidia]", "nvidia, pytorch]")
    site.replace(
        "snippets/hello/hello.sbatch.j2", "{{ request_lines(none, model, time=5) }}\nnvidia-smi -L\n", job_lines
    )
    begin, command = (
        '{% include "session/begin.md" %}\n',
        ("pooldocs", "test", "--stand-ins", "--once", "docs/hello.md"),
    )
    page = site.read("docs/hello.md").replace("UUID: GPU-", "Sum: 100")
    unmade = site.write({"docs/hello.md": page.replace(begin, begin + includes.splitlines()[-1])}).run(*command)
    assert (unmade.returncode, 'put {% include "gpu/making.md" %}' in unmade.stdout) == (1, True), unmade.stdout
    made = site.write({"docs/hello.md": page.replace(begin, f"{begin}\n{includes}")}).run(*command)
    assert (made.returncode, "with a stand-in for torch 2.8.0+cu126" in made.stdout) == (0, True), made.stdout


@pytest.mark.daemons
def test_the_marked_page_works_in_docs_without_mkdocs(tmp_path, stage):
    files = pasted_from((manual.MANUAL / "plain-tests.md").read_text())
    docs = SiteFolder(tmp_path).write(files | {"inventory.yml": slurm_with({})})
    rehearsed = docs.run("pooldocs", "test", "docs")
    assert (rehearsed.returncode, "1 passed" in rehearsed.stdout) == (0, True), rehearsed.stdout


@pytest.mark.daemons
def test_the_cuda_tutorial_is_not_run_without_its_compiler(site, stage):
    """tests/soak/cuda.py runs it with the real nvcc."""
    inventory = slurm_with({"cuda": {"modules": ["CUDA/13.0.2"], "programs": ["nvcc", "cuobjdump"]}})
    site.with_packaged_series(inventory, series=["pool"])
    site.write(pasted_from((manual.MANUAL / "own-software.md").read_text()))
    page = site.markdown("cuda.md")
    assert "nvcc -gencode arch=compute_90,code=sm_90 -o square" in page
    assert "srun --partition=new " in page
    assert "CUDA 13.0 no longer compiles for such an old GPU" in page
    rehearsed = site.run("pooldocs", "test", "--stand-ins", "--record", "docs/cuda.md")
    assert (rehearsed.returncode, "it needs `nvcc`, and" in rehearsed.stdout) == (3, True), rehearsed.stdout
    assert not (site.folder / "records").exists()
