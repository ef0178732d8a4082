"""The chooser, the part numbers, and the menu and links that keep a reader with their own pool."""

import json

import pytest
from bs4 import BeautifulSoup

from support import EXAMPLE, LAB, SiteFolder, host, inventory_of

STEP = '{{ run("true.sh") }}\n'
BY_MODEL = "---\nper_model: true\n---\n# T\n\n{{ model.name }}\n"
A100, GTX = "NVIDIA A100-PCIE-40GB", {"name": "GTX 1080", "count": 8}


def page(title, body=STEP, **keys):
    front_matter = "".join(f"{key}: {json.dumps(value)}\n" for key, value in keys.items())
    return f"---\n{front_matter}---\n# {title}\n\n{body}"


def options(site):
    return [option.text for option in BeautifulSoup(site.markdown(), "html.parser")("option")]


@pytest.mark.parametrize(
    ("hosts", "keys", "first"),
    [
        ({"a": host(GTX), "b": host("Tesla T4")}, {"pins": ["2.8.0+cu126", "2.14.1+cu130"]}, "Tesla T4"),
        ({"a": host("Tesla T4"), "b": host(A100, A100)}, {}, A100),
        ({"a": host("Tesla T4"), "b": host(A100, A100)}, {"recommend": {"model": "T4"}}, "Tesla T4"),
        ({"a": host(A100, A100, driver=None), "b": host("Tesla T4")}, {}, "Tesla T4"),
    ],
)
def test_a_page_opens_on_the_recommended_gpu(site, hosts, keys, first):
    hosts = hosts | {"c": host("TITAN RTX")}
    site.write({"inventory.yml": inventory_of(hosts, **keys), "docs/index.md": BY_MODEL})
    assert [text for text in options(site) if "recommended" in text] == options(site)[:1] == [f"{first} (recommended)"]
    site.replace("docs/index.md", "per_model", "recommended_gpu")
    assert site.markdown() == f"# T\n\n{first}\n"


@pytest.mark.parametrize("keys", [{"recommend": {"partition": "b"}}, {"partitions": {"a": {"accounts": ["owners"]}}}])
def test_the_recommended_gpu_is_in_a_partition_for_everyone(site, keys):
    hosts = {"a": host(A100, A100, partitions=["a"]), "b": host("Tesla T4", partitions=["b"])}
    inventory = inventory_of(hosts, scheduler="slurm", version="24.11.4", **keys)
    assert options(site.write({"inventory.yml": inventory, "docs/index.md": BY_MODEL}))[0] == "Tesla T4 (recommended)"


def test_there_is_one_chooser_and_only_where_something_differs(site):
    body = "Same.\n\n{% if model.capability > 7 %}\nNewer.\n{% endif %}\n\nSame.\n\n{{ model.name }}\n"
    text = site.write({"inventory.yml": LAB, "docs/index.md": page("T", body, per_model=True)}).markdown()
    assert (text.count("<select"), text.count("===!"), "Nothing here" in text) == (1, 2, False)
    assert "<select" not in site.write({"docs/index.md": page("T", "{{ pool }}", per_model=True)}).markdown()


def test_a_part_names_its_neighbours_unless_its_title_has_its_number(site):
    pages = {f"docs/{name}.md": page(name.upper(), part=n, per_pool=True) for n, name in ((2, "a"), (5, "b"))}
    pages["docs/c.md"] = page("{{ part() }}: C", part=9, per_pool=True)
    site.write({"inventory.yml": EXAMPLE, "snippets/true.sh": "true\n", **pages})
    line = "Part 2 of *Building and operating an HTCondor pool*. Before it: [A](a.md). After it: [Part 3: C](c.md)."
    assert site.markdown("b.md").split("\n")[2] == line
    assert "Building" not in site.markdown("c.md") + site.markdown("b-campus.md")


@pytest.mark.parametrize(
    ("ours", "theirs"), [({"needs": "htcondor"}, {"needs": "slurm"}), ({"pool": "lab"}, {"pool": "campus"})]
)
def test_parts_are_counted_within_their_pool(site, ours, theirs):
    pages = {"a": page("A", part=1, **ours), "b": page("{{ part() }}: B", part=2, **theirs)}
    pages |= {"c": page("C", part=3, **ours), "d": page("{{ part() }}: D", part=4, **theirs), "e": page("E", part=5)}
    site.write({"inventory.yml": EXAMPLE, "snippets/true.sh": "true\n"})
    site.write({f"docs/{name}.md": text for name, text in pages.items()})
    line = "Part 2 of *Building and operating an HTCondor pool*. Before it: [A](a.md). After it: [E](e.md)."
    assert site.markdown("c.md").split("\n")[2] == line
    assert "Part 3 of *Building and operating an HTCondor pool*. Before it: [C](c.md).\n" in site.markdown("e.md")
    assert [site.markdown(f"{name}.md")[:8] for name in "bd"] == ["# Part 1", "# Part 2"]


def test_a_link_leads_to_the_readers_own_pool(site):
    links = "[a](gpu-in-detail.md#end) [b](shared.md) [c](shared.md#storage) [d](each.md) `[e](shared.md)`\n\n"
    site.write(
        {
            "inventory.yml": EXAMPLE,
            "snippets/true.sh": "true\n",
            "docs/gpu-job.md": page("H", needs="htcondor", per_pool=True),
            "docs/slurm-job.md": page("S", needs="slurm", per_pool=True),
            "docs/shared.md": "# {{ pool }}\n\n## C {: #pool-campus }\n\n## S {: #storage-campus }\n",
            "docs/each.md": page("Each", links, per_pool=True).replace("Each", "{{ pool }}"),
            "docs/ours.md": page("Ours", links + STEP, needs="slurm"),
        }
    )
    assert links.replace("gpu-in-detail", "gpu-job").strip() in site.markdown("each.md")
    theirs = "[a](slurm-job.md#end) [b](shared.md#pool-campus) [c](shared.md#storage-campus) "
    theirs += "[d](each-campus.md) `[e](shared.md)`"
    assert theirs in site.markdown("each-campus.md")
    assert theirs in site.markdown("ours.md")


def links_in(site, path, selector):
    html = BeautifulSoup(site.read(f"site/{path}/index.html"), "html.parser")
    return [link["href"].strip("./") for link in html.select(selector) if "#" not in link["href"]]


@pytest.mark.parametrize("is_rendered", [False, True])
def test_a_new_sites_own_tutorials_stand_with_the_others(tmp_path, is_rendered):
    assert SiteFolder(tmp_path).pooldocs("new", "new", "--example").exit_code == 0
    site = SiteFolder(tmp_path / "new").replace("mkdocs.yml", "series: true", "series: [matlab, cwl, setup, glossary]")
    site.write(
        {
            "snippets/true.sh": "true\n",
            "docs/quota.md": page("Your <quota>", needs="slurm", description="How *much* is left."),
            "docs/more/between.md": page("Between", per_pool=True, menu_position=95),
            "docs/backup.md": page("Backup", for_administrators=True),
            "docs/news.md": "# News\n",
        }
    )
    if is_rendered:
        assert site.pooldocs("render", "../plain").exit_code == 0
        site = SiteFolder(tmp_path / "plain")
    assert site.run("mkdocs", "build").returncode == 0
    lab, campus = ["matlab", "more/between", "cwl"], ["matlab-campus", "more/between-campus", "cwl-campus", "quota"]
    assert links_in(site, ".", ".pd-tiles a") == [*lab, *campus, "glossary", "setup", "backup"]
    assert "How *much* is left." in BeautifulSoup(site.read("site/index.html"), "html.parser").text
    assert links_in(site, "matlab-campus", ".md-nav--primary li a") == ["", "", *campus[1:], "news", "glossary"]
    assert links_in(site, "news", ".md-nav--primary li a") == ["", *lab, *campus, "", "glossary"]
    assert links_in(site, "setup", ".md-nav--primary li a") == ["", *lab, "news", "glossary", "", "backup"]
    neighbours = {".": [], "cwl": ["more/between", "news"], "matlab-campus": ["", campus[1]], "setup": ["backup"]}
    assert {path: links_in(site, path, ".md-footer__link") for path in neighbours} == neighbours
