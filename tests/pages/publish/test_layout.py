import io
import posixpath
import tarfile

import markdown
import pytest
from bs4 import BeautifulSoup

from pooldocs.pages.publish import styling
from pooldocs.pages.publish.links import relink

AWKWARD = "#!/bin/sh\ncat <<'END'\n```\n\n\ttab\tstops  \n    \n````\n=== \"x\"\n!!! <b>&amp;</b> {{ x }}\nEND\n"


def soup(site, uri="index.md"):
    page = markdown.markdown(
        site.markdown(uri), extensions=list(styling.EXTENSIONS), extension_configs=styling.EXTENSIONS
    )
    return BeautifulSoup(page, "html.parser")


@pytest.mark.parametrize(
    ("page", "container"),
    [
        ("Before CALL after", ""),
        ('!!! note "A note"\n    Before\n    CALL\n    after', ".admonition"),
        ('=== "One"\n\n    CALL\n\n=== "Two"\n\n    Text', ".tabbed-block"),
        ("1. Before\n\n    CALL\n\n2. after", "ol > li"),
        ("1. Before\n   CALL\n2. after", "ol > li"),
        ("- CALL\n- after", "ul > li"),
        ("> Before\n> CALL", "blockquote"),
        ('- Item\n\n    ??? tip\n\n        === "One"\n\n            CALL', "li details .tabbed-block"),
    ],
)
def test_what_is_shown_downloaded_and_run_are_the_same_bytes(site, page, container):
    site.write({"docs/sub/a.md": page.replace("CALL", '{{ save("x/a.sh") }}'), "snippets/x/a.sh": AWKWARD.encode()})
    html, opened = soup(site, "sub/a.md"), site.open()
    (code,) = html.select(f"{container} .pd-save code")
    link = html.select_one(f"{container} a[download='a.sh']")["href"]
    assert code.text == opened.walks[0].steps[0].snippet.text == AWKWARD
    assert opened.publish().files[posixpath.normpath(f"sub/{link}")] == AWKWARD.encode()
    assert len(html.select("ol")) <= 1


PER_MODEL = """\
---
per_model: true
---
# Title

Shared prose.

1. First
    {{ save("same.sh") }}
2. Second
    {{ save("card.txt.j2") }}

{% if model.capability < 7 %}
An old card.

{{ run("same.sh") }}
{% endif %}

The end.
"""


def test_only_what_differs_becomes_tabs(site):
    site.write(
        {"docs/index.md": PER_MODEL, "snippets/same.sh": "#!/bin/sh\n", "snippets/card.txt.j2": "{{ model.name }}\n"}
    )
    html, names = soup(site), [model.name for model in site.open().inventory.pools[0].models]
    assert all([label.text for label in tabs.select("label")] == names for tabs in html.select(".tabbed-set"))
    assert [code.text for code in html.select("li .tabbed-block .pd-save code")] == [f"{name}\n" for name in names]
    assert [html.text.count(text) for text in ("Shared prose.", "An old card.", "The end.")] == [1, 2, 1]
    assert (len(html.select(".pd-save")), len(html.select("ol"))) == (4, 1)
    with tarfile.open(
        fileobj=io.BytesIO(site.open().publish().files["downloads/index/index-nvidia-titan-rtx.tar.gz"])
    ) as tar:
        assert {member.name: member.mode for member in tar} == {"index/same.sh": 0o755, "index/card.txt": 0o644}
        assert tar.extractfile("index/card.txt").read() == b"NVIDIA TITAN RTX\n"


def test_troubles_form_one_table_and_say_what_is_not_tested(site):
    page = 'Text\n{{ trouble("A | <b>", look_for="x | `y`", fix="Run `a | b`.", provoke="a.sh") }}\n\n'
    page += '{{ trouble("B", look_for="z", fix="Wait.", untested="it needs real hardware") }}\nMore text\n'
    html = soup(site.write({"docs/index.md": page, "snippets/a.sh": "true\n"}))
    assert [[cell.text for cell in row.select("td")] for row in html.select("tbody tr")] == [
        ["A | <b>", "x | `y`", "Run a | b."],
        ["B", "z Not tested: it needs real hardware.", "Wait."],
    ]


def test_the_reader_is_told_what_is_not_run(site):
    page = '---\nlive: true\n---\n{{ run("a.sh", untested="it is slow") }}\n{{ run("a.sh", admin=true, on="worker") }}'
    text = soup(site.write({"docs/index.md": page, "snippets/a.sh": "true\n"})).text
    assert all(words in text for words in ("Not run", "it is slow", "Administrator", "gpu-a"))
    assert "automatic runs" not in text


def test_links_to_a_page_that_is_left_out():
    text = "See [it](../gone.md#x), [this](here.md) and `[a](../gone.md)`.\n"
    text += "- [It](../gone.md): more\n- [This](here.md), [it](../gone.md)\n"
    assert (
        relink(text, "sub/a.md", {"gone.md": None})
        == "See it, [this](here.md) and `[a](../gone.md)`.\n- [This](here.md), it\n"
    )


def test_links_with_labels_to_a_page_that_is_left_out_or_has_a_copy():
    text = "See [it][g], [G], [g][], [that][c] and [this][h], but `[a][g]`.\n\n"
    text += '[g]: ../gone.md "Title"\n[c]: ../copied.md#x\n[h]: here.md\n'
    assert (
        relink(text, "sub/a.md", {"gone.md": None, "copied.md": "copied-b.md"})
        == "See it, G, g, [that](../copied-b.md#x) and [this][h], but `[a][g]`.\n\n[h]: here.md\n"
    )


def test_the_archive_keeps_each_file_of_one_name(site):
    texts = {"a/job.conf": "one\n", "b/job.conf": "two\n", "c/job.conf": "three\n", "d/job.conf": "two\n"}
    site.write({f"snippets/{name}": text for name, text in texts.items()})
    site.write({"docs/index.md": "".join(f'{{{{ save("{name}") }}}}\n\n' for name in texts)})
    published = site.open().publish()
    with tarfile.open(fileobj=io.BytesIO(published.files["downloads/index/index-lab.tar.gz"])) as archive:
        files = {member.name: archive.extractfile(member).read().decode() for member in archive}
    assert files == {
        "index/job.conf": "two\n",
        "index/earlier/1/job.conf": "one\n",
        "index/earlier/2/job.conf": "three\n",
    }
    assert "`earlier/`" in published.markdown["index.md"]


@pytest.mark.parametrize(
    ("command", "folder", "unpack"),
    [
        ("mkdir -p ~/proj && cd ~/proj", "proj", " -C ~`"),
        ('cd "$HOME/proj"', "proj", " -C ~`"),
        ("cd proj/", "proj", ".gz`"),
        ("cd ./proj; ls", "proj", ".gz`"),
        ("cd work/proj  # here", "work/proj", ".gz`"),
        ("cd\ncd proj || exit", "proj", ".gz`"),
        ("cd /scratch/proj", "index", ".gz`"),
        ("cd proj/../../up", "index", ".gz`"),
    ],
)
def test_the_archive_unpacks_where_the_page_goes(site, command, folder, unpack):
    site.write({"docs/index.md": '{{ run("a.sh") }}\n{{ save("b.txt") }}', "snippets/b.txt": "b\n"})
    published = site.write({"snippets/a.sh": f"{command}\n"}).open().publish()
    with tarfile.open(fileobj=io.BytesIO(published.files["downloads/index/index-lab.tar.gz"])) as archive:
        assert archive.getnames() == [f"{folder}/b.txt"]
    assert unpack in published.markdown["index.md"]


def test_a_list_keeps_counting_when_an_item_names_the_card(site):
    page = "---\nper_model: true\n---\n# T\n\n1. One\n\n2. On {{ model.name }}\n\n    More\n\n3. Three\n\nThe end.\n"
    html = soup(site.write({"docs/index.md": page}))
    assert [len(each.select("li")) for each in html.select("ol")] == [3, 3, 3]
    assert html.text.count("The end.") == 1


def test_a_heading_that_names_the_card_stays_above_the_tabs(site):
    page = "---\nper_model: true\n---\n# Use {{ model.name }}\nOf {{ model.memory }}.\n"
    page += "## On `{{ model.name }}` {#on}\n\n{{ model.name }}\n\n## Not NVIDIA TITAN RTX\n"
    html = soup(site.write({"docs/index.md": page}))
    assert [each.text for each in html.select("h1, h2")] == ["Use your GPU", "On your GPU", "Not NVIDIA TITAN RTX"]
    assert (html.find().name, html.select(".tabbed-set h2"), len(html.select("#on"))) == ("h1", [], 1)
    assert site.open().pages[0].title == "Use your GPU"
    site.replace("docs/index.md", "Use {{ model.name }}", "Use {{ model.capability }} well")
    assert soup(site).find().text == "Use 6.1 or 7.5 well"
