"""`check`, `test`, `render` and the build see the same pages."""

import gc
import weakref

import pytest

from pooldocs.base.cache import Cache
from pooldocs.site import open_site
from support import SiteFolder

BROKEN = "{{ nonesuch }}\n"
HEAD = "site_name: Lab\nplugins: [pooldocs]\n"


def verdicts(site):
    checked, rendered = site.pooldocs("check"), site.pooldocs("render", "../plain")
    built = site.run("mkdocs", "build", "-q")
    return [
        (checked.exit_code, checked.output),
        (rendered.exit_code, rendered.output),
        (built.returncode, built.stdout),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {
            "mkdocs.yml": "INHERIT: base/a.yml\n",
            "base/a.yml": "INHERIT: b.yml\n",
            "base/b.yml": HEAD + "docs_dir: pages",
        },
        {"mkdocs.yml": HEAD + "docs_dir: !ENV LAB_DOCS\n"},
        {"mkdocs.yml": HEAD + "docs_dir: !ENV [NOT_SET, LAB_DOCS, docs]\n"},
        {"mkdocs.yml": HEAD + "docs_dir: !ENV [NOT_SET, pages]\n"},
        {"mkdocs.yml": HEAD + "docs_dir: docs\ndocs_dir: pages\n"},
        {"mkdocs.yml": ("\ufeff" + HEAD + "docs_dir: ./pages/\n").replace("\n", "\r\n").encode()},
    ],
)
def test_all_find_the_docs_folder(site, monkeypatch, files):
    monkeypatch.setenv("LAB_DOCS", "pages")
    site.write(files | {"pages/a.mkd": BROKEN})
    tested = site.pooldocs("test")
    for status, output in [*verdicts(site), (tested.exit_code, tested.output)]:
        assert (status, "pages/a.mkd:1: error [template]" in output) == (1, True), output


@pytest.mark.parametrize(
    ("base", "broken"),
    [
        ("plugins: {pooldocs: {pages: [index.md]}}", "docs/old/a.md"),
        ("plugins: [pooldocs]\nexclude_docs: |\n  old/\n", "docs/old/a.md"),
        ("plugins: [pooldocs]\ndraft_docs: '*.draft.md'", "docs/a.draft.md"),
        ("plugins: [pooldocs]", "docs/templates/a.md"),
        ("plugins: [pooldocs]", "docs/README.md"),
    ],
)
def test_all_pass_over_the_same_pages(site, base, broken):
    site.write({"mkdocs.yml": "INHERIT: base.yml\nsite_name: Lab\n", "base.yml": base, broken: BROKEN})
    assert [status for status, _ in verdicts(site)] == [0, 0, 0]


@pytest.mark.parametrize(
    "config",
    [HEAD + "docs_dir: empty", HEAD + "exclude_docs: '*.md'", "site_name: L\nplugins: [{pooldocs: {pages: [gpu/*]}}]"],
)
def test_finding_no_page_is_an_error(site, config):
    for status, output in verdicts(site.write({"mkdocs.yml": config, "empty/logo.txt": ""})):
        assert (status, "[no-pages]" in output) == (1, True), output


def test_a_hidden_page_publishes_nothing_and_nothing_links_to_it(site):
    site.with_series(records=True)
    site.write({"mkdocs.yml": site.read("mkdocs.yml") + "strict: true\nexclude_docs: |\n  matlab.md\n"})
    assert site.pooldocs("render", "../plain").exit_code == 0
    assert site.codes() == []
    for each in (site, SiteFolder(site.folder.parent / "plain")):
        assert 'href="matlab' not in each.html()
        assert "MATLAB" not in each.read("site/status/index.html")
        assert not (each.folder / "site/downloads/matlab").exists()
        assert (each.folder / "site/downloads/gpu-job").exists()


def test_a_plain_site_keeps_tags_and_types(site):
    extra = "extra: {a: -1, b: 1.5e+3, c: null, d: 'no', e: no, f: \"a: b\\n\", g: [[1], {h: !ENV [X, 2]}]}\n"
    slugify = "markdown_extensions:\n  - toc:\n      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {}}\n"
    emoji = "  - pymdownx.emoji: {emoji_generator: !!python/name:pymdownx.emoji.to_svg }\n"
    hook = "def on_page_markdown(markdown, config, **_):\n    return markdown + repr(dict(config.extra))\n"
    config = f"{HEAD}hooks: [hook.py]\n{extra}{slugify}{emoji}"
    site.write({"mkdocs.yml": config.encode(), "hook.py": hook, "docs/index.md": "# A Title\n"})
    assert site.pooldocs("render", "../plain").exit_code == 0
    ours, plain = (
        each.html().partition('role="main"')[2][:300] for each in (site, SiteFolder(site.folder.parent / "plain"))
    )
    assert (plain, 'id="A-Title"' in plain, "'a': -1, 'b': 1500.0, 'c': None" in plain) == (ours, True, True)


def test_only_the_latest_inventory_is_kept(site):
    cache = Cache()
    site.with_series()
    first = open_site(site.folder, cache=cache).inventory
    assert open_site(site.folder, cache=cache).inventory is first
    pools = [weakref.ref(pool) for pool in first.pools]
    del first
    open_site(site.replace("inventory.yml", "cpus: 32", "cpus: 48").folder, cache=cache)
    gc.collect()
    assert [pool() for pool in pools] == [None, None]
