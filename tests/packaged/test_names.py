"""The names of the series' blocks, snippets and `about` attributes, and what a site is told when one is removed."""

import re
from fnmatch import filter as matching

import pytest
from jinja2 import nodes

import names
from pooldocs import series
from pooldocs.pages.expand import jinja_dialect
from pooldocs.series.removed import removed_names
from support import ODD_LABS, REPOSITORY


def unlisted_removals():
    gone = set(names.RELEASED.read_text().split()) - names.all_names()
    listed = (name for each in removed_names() for pattern in (each, f"{each}.*") for name in matching(gone, pattern))
    return sorted(gone.difference(listed))


def test_each_name_of_the_last_release_exists_or_is_listed_as_removed():
    assert unlisted_removals() == [], "add these to series/removed.yml and CHANGELOG.md"


def test_a_removal_that_is_not_listed_is_noticed(package, monkeypatch):
    package.replace("docs/gpu-job.md", "{% block share %}", "{% block sharing %}")
    (package.folder / "snippets/gpu/wait.sh").unlink()
    monkeypatch.delattr("pooldocs.schedulers.slurm.about.Batch.cpu_lines")
    assert unlisted_removals() == ["about.batch.cpu_lines", "docs/gpu-job.md#share", "snippets/gpu/wait.sh"]


def test_each_removed_name_is_gone_and_in_the_changelog():
    today, changelog = names.all_names(), (REPOSITORY / "CHANGELOG.md").read_text()
    assert [name for name in removed_names() if matching(today, name) or f"`{name}`" not in changelog] == []


@pytest.mark.parametrize(
    ("name", "file", "text", "code"),
    [
        ("docs/pool.md#old", "docs/pool.md", '{% extends "series/pool.md" %}{% block old %}{% endblock %}', "no-block"),
        ("snippets/gpu/old.sh", "docs/ours.md", '{{ run("gpu/old.sh") }}', "no-snippet"),
        ("snippets/gpu/old.md", "docs/ours.md", '{% include "gpu/old.md" %}', "no-snippet"),
        ("snippets/gpu/old.sh", "snippets/gpu/old.sh", "true\n", "unused-snippet"),
        ("about.lab.old", "docs/ours.md", "{% set ours = about.lab %}{% if ours.old %}{% endif %}", "template"),
    ],
)
def test_a_site_that_has_a_removed_name_is_told_what_to_do(lab, monkeypatch, name, file, text, code):
    monkeypatch.setitem(removed_names(), name, "Use the new one.")
    (finding,) = lab.write({file: text}).open().findings
    assert (finding.code, finding.file) == (code, file)
    assert f"`{name}` has been removed from the series. Use the new one." in finding.fix


@pytest.mark.parametrize("name", [name for name in removed_names() if name.startswith("about.batch.")])
def test_what_replaces_a_removed_name_of_batch_works(lab, name):
    lab.write({"inventory.yml": ODD_LABS["only Slurm"], "docs/ours.md": f"{{% if {name} %}}{{% endif %}}"})
    (finding,) = (finding for finding in lab.open().findings if finding.file == "docs/ours.md")
    lab.replace("docs/ours.md", name, re.search("Write `(.+?)`", finding.fix)[1])
    assert "template" not in lab.codes()


def test_a_kept_snippet_is_reported_until_its_page_names_it(lab):
    lab.write({"docs/ours.md": '{{ run("gpu/verify.sh") }}', "snippets/kept/ours/gpu/verify.sh": "echo earlier\n"})
    (finding,) = lab.open().findings
    assert (finding.code, "`snippets/kept/*` has been removed" in finding.fix) == ("unused-snippet", True)
    lab.replace("docs/ours.md", '"gpu/', '"kept/ours/gpu/')
    assert (lab.codes(), "echo earlier" in lab.markdown("ours.md")) == ([], True)


@pytest.mark.parametrize("page", series.page_names())
def test_a_page_has_intro_end_and_a_block_for_each_section(page):
    text = series.text_of(f"docs/{page}")
    blocks = series.blocks_in(text)
    assert [block.name for block in jinja_dialect.parsed(text, page, 0).find_all(nodes.Block)] == list(blocks)
    assert (next(iter(blocks)), list(blocks)[-1]) == ("intro", "end")
    for name, inside in blocks.items():
        numbers = {heading.partition(".")[0] for heading in re.findall(r"(?m)^## (.+)", inside)}
        assert len(numbers) <= 1, name
        text = text.replace(inside, "")
    assert re.findall(r"(?m)^## .+", text) in ([], ["## {{ scheduler.TITLE }}: {{ pool }}"])
