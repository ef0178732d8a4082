import pytest
from bs4 import BeautifulSoup

from support import LAB, SiteFolder, files_of

PAGE = "---\ntitle: Kept\n---\n# We have {{ pool.gpus | length }} GPUs\n"
HANDBOOK = "# Handbook\n\nWrite {{ name }} or {% raw, and `docker inspect -f '{{.Id}}'`.\n"


def article(html):
    return BeautifulSoup(html, "html.parser").article


def built(site, builder="mkdocs", *options):
    result = site.run(builder, "build", *options)
    assert result.returncode == 0, result.stdout
    return site


@pytest.mark.parametrize("text", ["# A\n\n## See the GPUs {#gpus}\n", "# A {#a}\n"])
def test_a_page_that_only_looks_like_a_template_is_copied(site, text):
    assert site.write({"docs/a.md": text}).pooldocs("render", "../plain").exit_code == 0
    assert (site.folder.parent / "plain/docs/a.md").read_text() == text


def test_mkdocs_and_zensical_build_the_series_as_the_plugin_does(site):
    site.with_series(records=True, manual=True).write(
        {"docs/unwanted.md": "---\nneeds: [slurm, sharing]\n---\n# Gone\n"}
    )
    assert site.pooldocs("render", "../plain").exit_code == 0
    plain = SiteFolder(site.folder.parent / "plain")
    assert "- pooldocs" not in plain.read("mkdocs.yml")
    assert not (plain.folder / "docs/unwanted.md").exists()
    built(site)
    built(plain)
    pages = [path.relative_to(site.folder) for path in site.folder.glob("site/*/index.html")]
    assert len(pages) > 3
    for page in pages:
        assert article(plain.read(page)) == article(site.read(page)), page

    built(plain, "zensical", "--clean")
    assert "zensical" in plain.read("site/index.html")
    for page in pages:
        theirs, ours = article(plain.read(page)), article(site.read(page))
        for kind in (".pd-run", ".pd-save", ".pd-output", ".pd-label", ".pd-cards + .tabbed-set label", "td"):
            assert [part.text for part in theirs.select(kind)] == [part.text for part in ours.select(kind)], page
        for link in theirs.select("a.pd-download"):
            assert (plain.folder / page).parent.joinpath(link["href"]).is_file()
    assert "assets/pooldocs/cards.js" in plain.read("site/gpu-job/index.html")


@pytest.mark.parametrize("builder", ["zensical", "mkdocs"])
def test_a_builder_that_ignores_the_plugin_fails_on_our_sources(site, builder):
    site.with_series()
    if builder == "mkdocs":
        site.replace("mkdocs.yml", "  - pooldocs\n", "")
    process = site.start(builder, "build")
    output, _ = process.communicate(timeout=120)
    assert process.returncode != 0
    assert "run `pooldocs render DIR`" in output
    assert not list(site.folder.glob("site/**/index.html"))


@pytest.mark.parametrize(
    ("extensions", "options"),
    [
        (None, []),
        (None, ["-f", "mkdocs.yml"]),
        ("\r\n  - pooldocs.guard # ours\r\n  - toc: {permalink: true}", []),
        (" [pooldocs.guard]", []),
        ("\n  pooldocs.guard: {}", []),
    ],
)
def test_zensical_fails_on_a_site_without_pages_and_loses_nothing(tmp_path, extensions, options):
    """With `extensions`, the site is from before the entry that stops Zensical, and is upgraded."""
    assert SiteFolder(tmp_path).pooldocs("new", "lab").exit_code == 0
    site = SiteFolder(tmp_path / "lab").write({"site/gpu-job/index.html": "the last good build"})
    if extensions:
        config = site.read("mkdocs.yml").partition("markdown_extensions:")[0]
        site.write({"mkdocs.yml": f"{config}markdown_extensions:{extensions}\n".encode()})
        assert "stop Zensical" in site.pooldocs("upgrade").output
    assert "mkdocs.yml" not in site.pooldocs("upgrade").output
    before = files_of(site.folder)
    done = site.run("zensical", "build", "--clean", *options)
    assert (done.returncode, "run `pooldocs render DIR`" in done.stdout) == (1, True), done.stdout
    assert files_of(site.folder) == before


@pytest.mark.parametrize("builder", ["plugin", "readthedocs", "mkdocs", "zensical"])
def test_a_value_in_a_title_stays_text_wherever_the_title_is_shown(site, builder):
    value = 'A</title><img src=x>" data-injected="&lt;b&gt;'
    headings = [
        "# {{ vars.lab }}",
        "# `{{ vars.lab }}` {#top}",
        "{{ vars.lab }}\n===",
        "<!--\n# No\n-->\n\n# {{ vars.lab }}",
    ]
    theme = "readthedocs" if builder == "readthedocs" else "material"
    site.write({"mkdocs.yml": f"site_name: Lab\ntheme: {{name: {theme}, font: false}}\nplugins: [search, pooldocs]\n"})
    site.write({"inventory.yml": f"{LAB}vars: {{lab: '{value}'}}\n", "docs/index.md": "# Home\n"})
    site.write({f"docs/p{number}.md": f"{heading}\n\nText.\n" for number, heading in enumerate(headings)})
    if builder in ("mkdocs", "zensical"):
        assert site.pooldocs("render", "../plain").exit_code == 0
        site = SiteFolder(site.folder.parent / "plain")
    built(site, "zensical" if builder == "zensical" else "mkdocs")
    for number in range(len(headings)):
        page = BeautifulSoup(site.read(f"site/p{number}/index.html"), "html.parser")
        assert page.title.text.strip() == f"{value} - Lab"
        assert not page.select("img[src=x], [data-injected]")
    for index in site.folder.glob("site/**/search*.json"):
        # The search of MkDocs itself keeps plain text, which its script escapes.
        assert theme == "readthedocs" or "<img" not in index.read_text().replace("\\u003c", "<")


def test_an_existing_site_keeps_its_pages_and_settings(site):
    config = """\
        INHERIT: base.yml
        site_name: !ENV [NO_SUCH_NAME, Old lab] # a comment
        docs_dir: pages
        hooks: [tools/shout.py]
        theme: {name: mkdocs, custom_dir: overrides}
        """
    site.write(
        {
            "mkdocs.yml": config,
            "base.yml": "markdown_extensions:\n  footnotes: {}\n  pymdownx.superfences: {css_class: mine}\n",
            "tools/shout.py": "def on_page_markdown(markdown, **_):\n    return markdown.replace('Write', 'WRITE')\n",
            "overrides/logo.txt": "logo",
            "pages/index.md": HANDBOOK,
        }
    )
    before = BeautifulSoup(site.html(), "html.parser").select_one("[role=main]")
    assert "WRITE {{ name }}" in before.text
    plugin = "plugins:\n  search: {}\n  pooldocs: {pages: ['gpu/*']}\n"
    site.write({"mkdocs.yml": site.read("mkdocs.yml") + plugin, "pages/gpu/count.md": PAGE})
    assert site.pooldocs("render", "../plain").exit_code == 0
    plain = SiteFolder(site.folder.parent / "plain")
    for each in (site, plain):
        assert BeautifulSoup(each.html(), "html.parser").select_one("[role=main]") == before
        assert "We have 3 GPUs" in each.read("site/gpu/count/index.html")
        assert "<title>Kept - Old lab</title>" in each.read("site/gpu/count/index.html")
        assert each.read("site/logo.txt") == "logo"
    assert plain.read("docs/index.md") == HANDBOOK
    assert all(kept in plain.read("mkdocs.yml") for kept in ("footnotes", "css_class: mine", "!ENV"))


def test_a_second_rendering_replaces_the_first_unless_it_fails(site):
    site.write({"docs/index.md": PAGE, "docs/old.md": "# Old\n"}).pooldocs("render", "plain")
    (site.folder / "docs/old.md").unlink()
    site.write({"plain/notes.txt": "mine", "inventory.yml": LAB.replace("cpu-a: {}", "x: {gpus: [{name: Tesla T4}]}")})
    assert site.pooldocs("render", "plain").exit_code == 0
    assert not (site.folder / "plain/docs/old.md").exists()
    failed = site.write({"docs/index.md": "{{ typo }}"}).pooldocs("render", "plain")
    assert failed.exit_code == 1
    assert "docs/index.md:1: error [template]" in failed.output
    assert "We have 4 GPUs" in site.read("plain/docs/index.md")
    assert site.read("plain/notes.txt") == "mine"
    assert not list(site.folder.glob(".pooldocs-*"))


@pytest.mark.parametrize("target", [".", "..", "docs", "docs/plain", "other", "inventory.yml"])
def test_what_render_did_not_write_is_refused(site, target):
    site.write({"docs/index.md": PAGE, "other/docs/index.md": "mine", "other/mkdocs.yml": "site_name: Mine\n"})
    before = {path: path.is_file() and path.read_bytes() for path in site.folder.parent.rglob("*")}
    result = site.pooldocs("render", target)
    assert result.exit_code == 1
    assert "error [exists]" in result.output
    assert {path: path.is_file() and path.read_bytes() for path in site.folder.parent.rglob("*")} == before


@pytest.mark.parametrize("config", ["", "- a\n", "INHERIT: mkdocs.yml\n", "site_name: A\nhooks: [absent.py]\n"])
def test_a_bad_configuration_is_a_finding(site, config):
    result = site.write({"mkdocs.yml": config, "docs/index.md": PAGE}).pooldocs("render", "plain")
    assert result.exit_code == 1
    assert ":1: error [" in result.output
    assert not (site.folder / "plain").exists()
