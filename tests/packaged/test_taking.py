"""A site that takes the series from the package."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from pooldocs import series
from pooldocs.site import menu_of
from support import EXAMPLE, LAB, ODD_LABS, REPOSITORY, SITES, SiteFolder, files_of

SOME = ["pool", "gpu-job", "many-jobs"]


def published(site):
    publication = site.open().publish()
    return {uri: text for uri, text in publication.markdown.items() if "authors/" not in uri}, publication.files


def menu(site, nav=None):
    opened = site.open()
    return menu_of(nav, opened.sources, opened.publish().navigation)


def test_new_writes_a_dozen_files_and_no_tutorial(tmp_path):
    site = SiteFolder(tmp_path)
    assert "pooldocs sync --write" in site.pooldocs("new", ".").output
    written = files_of(tmp_path)
    assert len(written) == 12
    assert [name for name in written if name.startswith(("docs/", "snippets/"))] == ["docs/assets/site.css"]
    site.build_strictly()
    assert "does not describe our machines yet" in site.read("site/index.html")
    assert "pooldocs sync --write" in site.pooldocs("check").output
    assert site.pooldocs("new", ".").exit_code == 1


def test_its_pages_and_downloads_are_those_of_copies(tmp_path):
    assert SiteFolder(tmp_path).pooldocs("new", "new", "--example").exit_code == 0
    new, copied = SiteFolder(tmp_path / "new"), SiteFolder(tmp_path / "copied").with_series(records=True)
    shutil.rmtree(copied.folder / "docs/authors")
    nav = [entry for entry in yaml.safe_load(copied.read("mkdocs.yml"))["nav"] if "For authors" not in entry]
    assert new.codes() == []
    assert published(new) == published(copied)
    assert "**Rehearsed**" in new.markdown("gpu-job.md")
    assert menu(new) == menu(copied, nav)


@pytest.mark.parametrize("name", ["campus", "containers", "hardware"])
def test_a_sample_site_has_no_finding_but_about_its_pins(site, name):
    findings = site.with_packaged_series((SITES / f"{name}.yml").read_text()).open().findings
    assert [str(each) for each in findings if each.origins or each.severity == "error"] == []


def test_menu_home_links_and_downloads_follow_the_list(site):
    site.with_packaged_series(records=True, series=SOME).build_strictly()
    pages = {"index.md", "pool.md", "gpu-job.md", "many-jobs.md", "many-jobs-campus.md"}
    markdown, downloads = published(site)
    assert set(markdown) == pages
    assert {path.split("/")[1] for path in downloads} == {"gpu-job", "many-jobs", "many-jobs-campus"}
    assert set(re.findall(r"\]\(([\w-]+\.md)", "".join(markdown.values()))) <= pages
    assert set(re.findall(r"[\w-]+\.md", str(menu(site)))) == pages
    assert "Part 2 of *Building" in markdown["many-jobs.md"]
    assert not re.search("MATLAB|Glossary|labels mean|administrator\\.\n\n<div", markdown["index.md"])
    assert not (site.folder / "site/matlab").exists()


@pytest.mark.parametrize("page", ["gpu-job", "environments", "monitoring", "glossary", "status"])
def test_any_page_can_stand_alone(site, page):
    site.with_packaged_series(LAB, series=[page]).build_strictly()
    assert ("Look things up" in site.read("site/index.html")) == (page in ("glossary", "status"))


@pytest.mark.parametrize("page", series.page_names())
def test_no_page_speaks_of_one_that_is_not_wanted(site, page):
    site.with_packaged_series(series=[page])
    text = site.replace("inventory.yml", "X (Pascal)\n", "X (Pascal)\n            exclude: broken\n").markdown(page)
    assert re.findall(r"Another part|The pool lists|What has been run shows|, Your own environment", text) == []


@pytest.mark.parametrize("wanted", ["[pool, gpu-job]", "[Pool.md, docs/gpu-job.md, pool]", "pool, gpu-job"])
def test_a_page_may_be_named_as_one_would_type_it(site, wanted):
    config = f"site_name: Lab\nplugins:\n  - pooldocs:\n      series: {wanted}\n"
    site.with_packaged_series(LAB).write({"mkdocs.yml": config}).build_strictly()
    assert set(published(site)[0]) == {"index.md", "pool.md", "gpu-job.md"}
    assert sorted(path.parent.name for path in site.folder.glob("site/*/index.html")) == ["gpu-job", "pool"]


@pytest.mark.parametrize(
    ("option", "told"),
    [
        ("series: [pool, gpu-jobs]", "Did you mean `gpu-job`?"),
        ("series: {pages: [pool]}", "takes no keys"),
        ("series: all", "Known pages: cwl,"),
        ("series_dir: ../gpu\n      series: true", "inside the docs folder"),
        ("series_dir: /gpu\n      series: true", "inside the docs folder"),
    ],
)
def test_a_bad_option_is_an_error_at_its_line(site, option, told):
    site.write({"mkdocs.yml": f"site_name: Lab\nplugins:\n  - search\n  - pooldocs:\n      {option}\n"})
    for result in (site.pooldocs("check"), site.pooldocs("eject", "pool")):
        assert (result.exit_code, told in result.output) == (1, True)
        assert result.output.startswith("mkdocs.yml:5: error [bad-value]")


OWN = {"docs/index.md": "# Our lab\n\n{{ not ours }} [GPUs](gpu/gpu-job.md)\n", "docs/pool.md": "# Our swimming pool\n"}


def test_in_a_folder_of_a_site_that_exists(site):
    site.with_packaged_series(EXAMPLE, series_dir="gpu", pages=[]).write(OWN).build_strictly()
    assert "{{ not ours }}" in site.read("site/index.html")
    assert "swimming" in site.read("site/pool/index.html")
    assert "[Check a GPU in detail](gpu-job.md)" in site.markdown("gpu/index.md")
    assert "](many-jobs-campus.md)" in site.markdown("gpu/index.md")
    assert site.codes() == []
    assert [page.uri for page in site.open().pages_called("docs/gpu-job.md")] == ["gpu/gpu-job.md"]

    site.write({"docs/cwl.md": '{% extends "series/cwl.md" %}'}).replace("mkdocs.yml", "[]", '["cwl.md"]')
    assert "Move it to docs/gpu/cwl.md." in site.pooldocs("check").output
    (site.folder / "docs/cwl.md").unlink()

    assert "Wrote docs/gpu/gpu-job.md." in site.pooldocs("eject", "gpu-job").output
    site.replace("docs/gpu/gpu-job.md", "fifteen minutes", "an hour")
    assert site.pooldocs("render", "../plain").exit_code == 0
    plain = SiteFolder(site.folder.parent / "plain")
    plain.build_strictly()
    assert "It takes about an hour" in plain.read("site/gpu/gpu-job/index.html")
    assert "GPU tutorials" in plain.read("site/index.html")


SECTIONS = [{"Tutorials": ["gpu/many-jobs.md", "gpu/gpu-job.md"]}, {"Reference": ["gpu/pool.md"]}]


@pytest.mark.parametrize(
    ("nav", "expected"),
    [
        (None, ["index.md", "pool.md", {"GPU tutorials": ["gpu/index.md", *SECTIONS]}]),
        (["index.md"], ["index.md", {"GPU tutorials": ["gpu/index.md", *SECTIONS]}]),
        (
            [{"GPUs": "gpu/index.md"}, "index.md"],
            [{"GPUs": ["gpu/index.md", *SECTIONS]}, "index.md"],
        ),
        (
            {"GPUs": [{"Start": "gpu/index.md"}], "Learn": ["gpu/many-jobs.md", "gpu/cwl.md", "pool.md"]},
            [
                {"GPUs": [{"Start": "gpu/index.md"}, SECTIONS[1]]},
                {"Learn": ["gpu/many-jobs.md", "gpu/gpu-job.md", "pool.md"]},
            ],
        ),
    ],
)
def test_the_menu_gets_the_pages_that_it_lacks(site, nav, expected):
    assert (
        menu(site.with_packaged_series(LAB, series=SOME, series_dir="docs/gpu/", pages=[]).write(OWN), nav) == expected
    )


def test_without_nav_own_pages_are_listed_as_mkdocs_would(site):
    own = ["b.md", "a.md", "how-to/z.md", "how-to/index.md", "HPC/deep/x.md", "secret.md"]
    site.with_packaged_series(LAB, series=["pool", "status"]).write({f"docs/{uri}": "# A\n" for uri in own})
    site.replace("mkdocs.yml", '"site_name"', '"not_in_nav": "secret.md\\nstatus.md", "site_name"')
    folders = [{"HPC": [{"Deep": ["HPC/deep/x.md"]}]}, {"How to": ["how-to/index.md", "how-to/z.md"]}]
    assert menu(site) == [{"Home": "index.md"}, "a.md", "b.md", *folders, {"Reference": ["pool.md"]}]


@pytest.mark.parametrize("pages", [["*"], []])
def test_a_namesake_replaces_only_a_page_that_is_wanted(site, pages):
    own = {"docs/setup.md": "# Set up your laptop\n", "docs/many-jobs.md": "# Our sweeps\n"}
    site.with_packaged_series(LAB, series=SOME, pages=pages).write(own).build_strictly()
    assert "setup.md" not in site.markdown("index.md") + site.markdown("gpu-job.md")
    assert "](many-jobs.md)" in site.markdown("gpu-job.md")
    tutorials = {"Tutorials": ["many-jobs.md", "gpu-job.md"]}
    assert menu(site) == [{"Home": "index.md"}, tutorials, "setup.md", {"Reference": ["pool.md"]}]
    assert [each.path for each in site.open().overrides] == ["docs/many-jobs.md"]


def test_a_home_page_outside_pages_stays_as_it_is(site):
    site.with_packaged_series(LAB, series=SOME, pages=[]).write(OWN).replace("docs/index.md", "gpu/", "")
    site.build_strictly()
    assert "{{ not ours }}" in site.read("site/index.html")


def test_a_readme_stays_the_home_page(site):
    site.with_packaged_series(LAB, series=SOME).write({"docs/README.md": "# Ours\n"}).build_strictly()
    assert "Computing on our pool" not in site.read("site/index.html")


def test_two_pages_cannot_share_an_address(site):
    assert site.with_packaged_series(LAB).write({"docs/pool/index.md": "# Ours\n"}).codes() == ["same-address"]


def test_commands_know_a_packaged_page_by_its_path(site):
    site.with_packaged_series(ODD_LABS["one GPU"], series=["gpu-job", "slurm-job"])
    assert site.pooldocs("check", "docs/gpu-job.md").output == "No errors, no warnings.\n"
    assert site.pooldocs("check", "docs/nothing.md").exit_code == 2
    site.write({"snippets/gpu/wait.sh": "if\n"})
    assert "snippets/gpu/wait.sh:1: error [syntax]" in site.pooldocs("check", "docs/gpu-job.md").output
    assert site.pooldocs("check", "docs/slurm-job.md").exit_code == 0
    assert (
        "Add the page to the plugin's `series`"
        in site.write({"snippets/gpu/wait.sh": "true\n"}).pooldocs("test", "docs/cwl.md").output
    )
    listing = site.pooldocs("series").output
    assert re.search(r"docs/gpu-job.md +from the series, with your snippets/gpu/wait.sh\n", listing)
    assert re.search(r"docs/slurm-job.md +left out. Pool lab lacks Slurm.\n", listing)
    found = site.pooldocs("series", "--find", "$ SBATCH gpu.sbatch").output
    assert "come closest:\nThe series' snippets/slurm/submit.sh:1\n  sbatch gpu.sbatch\n" in found
    filled_in = site.pooldocs("series", "--find", "REQUIRE_GPUS  =  DeviceName").output
    assert "snippets/gpu/gpu.submit.j2, on docs/gpu-job.md" in filled_in
    assert site.pooldocs("series", "--find", "xylophone zebra").exit_code == 1
    assert re.search(r"docs/cwl.md +not chosen", listing)
    parts = site.pooldocs("series", "gpu-job").output
    assert re.search(r"\n  cards +2. See the GPUs\n", parts)
    assert "snippets/gpu/wait.sh (yours)\n" in parts


def test_each_printed_block_is_a_page_that_changes_nothing(site):
    site.with_packaged_series(ODD_LABS["one GPU"], series=["start"])
    before = site.markdown("start.md")
    for block in ("intro", "job", "result"):
        site.write({"docs/start.md": site.pooldocs("series", "start", block).output})
        assert site.markdown("start.md") == before
    assert "Did you mean `result`?" in site.pooldocs("series", "start", "results").output


def test_find_names_the_included_file_that_holds_a_command_and_shows_a_sentence_inside_a_line(site):
    site.with_packaged_series(ODD_LABS["only Slurm"], series=["gpu-usage"])
    command = site.pooldocs("series", "--find", "nvidia-smi  --query-gpu=index,uuid").output
    assert command.startswith("The series' snippets/gpu-usage/query.sh.j2:")
    sentence = site.pooldocs("series", "--find", "A GPU can have a full memory and still do nothing.").output
    assert "... A GPU can have a full memory" in sentence
    assert "It is used on docs/gpu-usage.md." in sentence


def test_find_searches_only_the_page_that_is_named(site):
    site.with_packaged_series(ODD_LABS["only Slurm"], series=["start", "slurm-job"])
    for page, is_listed in (([], True), (["start"], False)):
        found = site.pooldocs("series", *page, "--find", "squeue --me").output
        assert "snippets/start/slurm/submit.sh:2" in found
        assert ("snippets/slurm/submit.sh:2" in found) == is_listed
    from_a_browser = site.pooldocs("series", "start", "--find", "Type squeue --me again after a minute").output
    assert from_a_browser.startswith("The series' snippets/start/slurm/job.md:")
    elsewhere = site.pooldocs("series", "start", "--find", "sbatch gpu.sbatch").output
    assert elsewhere.startswith(
        "docs/start.md does not have exactly this text.\nThe series' snippets/slurm/submit.sh:1"
    )
    assert "docs/cwl.md is no page of this site" in site.pooldocs("series", "cwl", "--find", "cwltool").output


def test_the_manuals_commands_replace_a_snippet(site):
    site.with_packaged_series(ODD_LABS["only Slurm"], series=["start"])
    commands = re.search(
        r"(?s)## Replacing a snippet\n\n```sh\n(.*?)```", (REPOSITORY / "docs/authors/series.md").read_text()
    )[1]
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    output = subprocess.check_output(
        ["bash", "-ec", commands], cwd=site.folder, env=os.environ | {"PATH": path}, text=True
    )
    assert "The series' snippets/start/slurm/submit.sh:1" in output
    assert "squeue --me --long" in site.markdown("start.md")


def test_find_names_the_template_line_that_writes_a_command(site):
    site.with_packaged_series((SITES / "centre.yml").read_text(), series=["environments"])
    command = re.search(r"python -m pip install .*pyyaml", site.markdown("environments.md"))[0]
    assert site.pooldocs("series", "--find", command).output.startswith("The series' snippets/environments/add.sh.j2:")
