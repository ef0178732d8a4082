"""Plain pages beside templates, and our plugin beside others."""

import itertools

import pytest

CONFIG = "site_name: x\nplugins:\n  - pooldocs: {pages: ['gpu/*']%s}\nexclude_docs: hidden.md\n"
WRONG = "```\nrequest_gpus = 9\n```\n"


def test_plain_pages_get_warnings_and_the_site_still_builds(site):
    pages = {"gpu/a.md": "{{ pool.name }}", "gpu/b.md": f"---\njinja: false\n---\n{WRONG}", "hidden.md": "K80"}
    pages |= {"index.md": "{{ x }} K80", "gpu/c.md": "K80", "job.sub": "request_gpu = 1\n"}
    site.write({"mkdocs.yml": CONFIG % ""} | {f"docs/{name}": text for name, text in pages.items()})
    assert [(f.file, f.line, f.code, f.severity) for f in site.open().findings] == [
        ("docs/gpu/b.md", 5, "no-match", "warning"),
        ("docs/gpu/c.md", 1, "stale-model", "warning"),
        ("docs/index.md", 1, "stale-model", "warning"),
        ("docs/job.sub", 1, "unknown-command", "warning"),
    ]
    built = site.run("mkdocs", "build")
    assert (built.returncode, "docs/gpu/b.md:5: warning [no-match]" in built.stdout) == (0, True)


def test_a_baseline_keeps_a_strict_build_going(site):
    site.write({"mkdocs.yml": CONFIG % ", baseline: old.json", "docs/gpu/a.md": "", "docs/index.md": WRONG})
    assert sorted(site.write({"docs/b.md": "{{ pool.name }}"}).codes()) == ["bad-baseline", "not-rendered"]
    site.pooldocs("check", "docs", "--baseline", "old.json", "--write-baseline")
    assert site.run("mkdocs", "build", "--strict").returncode == 0
    assert site.write({"docs/new.md": WRONG}).codes() == ["no-match"]


@pytest.mark.parametrize("builder", ["mkdocs.yml", "conf.py"])
@pytest.mark.parametrize(("options", "said"), [((), "would put"), (("--write",), "have put")])
def test_sync_names_the_plain_pages_that_a_change_outdates(site, builder, options, said):
    (site.folder / "mkdocs.yml").unlink(missing_ok=True)
    pages = {"docs/a.md": "\nA TITAN RTX", "docs/b.md": "A K80, and a GTX 1080"}
    site.write({builder: "site_name: x", "cards.txt": "name, driver_version\nTesla T4, 560.35.03\n", **pages})
    output = site.pooldocs("sync", "cards.txt", "--host", "gpu-b", *options).output
    listed = output.partition(f"These changes {said} one plain file out of date:\n")[2]
    assert listed.startswith("docs/a.md:2: warning [stale-model] This names TITAN RTX")


@pytest.mark.parametrize(
    ("include", "template", "codes"),
    [
        ('{% include-markdown "gpu/a.md" %}', "{{ pool.name }}", ["bad-path"]),
        ('--8<-- "docs/gpu/a.md"', "{% if pool %}A pool.{% endif %}", ["bad-path"]),
        ('```jinja\n--8<-- "docs/gpu/a.md"\n```', "{{ pool.name }}", []),
        ('{% include-markdown "gpu/a.md" %}', "Only text.", []),
    ],
)
def test_a_plain_page_cannot_publish_the_source_of_a_template_by_accident(site, include, template, codes):
    site.write({"mkdocs.yml": CONFIG % "", "docs/gpu/a.md": template, "docs/index.md": f"# A\n\n{include}\n"})
    assert [(f.code, f.line, f.severity) for f in site.open().findings] == [(code, 3, "error") for code in codes]


OTHERS = {
    "docs/index.md": '# A\n\n{{ pool.name }}\n\n{% include-markdown "part.md" %}\n\n{{ run("a.sh") }}\n',
    "docs/part.md": "From the part.\n",
    "docs/only.md": '{%\n  include-markdown "part.md"\n%}\n',
    "docs/theirs.md": "---\njinja: false\n---\nBy {{ team }}.\n",
    "snippets/a.sh": "docker inspect -f '{{.Id}}' \"${#names[@]}\"\n",
}


@pytest.mark.parametrize("order", list(itertools.permutations(["pooldocs", "macros"])))
def test_beside_macros_and_include_markdown(site, order):
    plugins = ["include-markdown", *order] if order[0] == "macros" else [order[0], "include-markdown", order[1]]
    site.write({"mkdocs.yml": f"site_name: x\nextra: {{team: us}}\nplugins: {plugins}\n", **OTHERS})
    site.pooldocs("render", "plain")
    assert site.run("mkdocs", "build", "--strict", "-f", "plain/mkdocs.yml").returncode == 0
    site.html()
    for built in ("site", "plain/site"):
        page = site.read(f"{built}/index.html")
        assert all(text in page for text in ("<p>lab</p>", "From the part.", "{{.Id}}"))
        assert "From the part." in site.read(f"{built}/only/index.html")
        assert "By us." in site.read(f"{built}/theirs/index.html")
