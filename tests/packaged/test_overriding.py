"""A lab's own snippets, sections and pages, and what a new release does to them."""

import json

import pytest

from pooldocs import series
from support import SiteFolder, files_of

EXTENDS = '{% extends "series/gpu-job.md" %}\n'
ADDED = EXTENDS + "{% block intro %}{{ super() }}\nAsk {{ vars.support }} for an account first.\n{% endblock %}\n"
REPLACED = (
    EXTENDS + "{% block identify %}\n## Our cards have labels\n\nThey are {{ offer.in_numbers }}.\n{% endblock %}\n"
)


def places(site):
    return [(each.code, each.file, each.line) for each in site.open().findings]


def test_a_snippet_of_the_same_name_is_shown_downloaded_and_checked(lab):
    lab.write({"snippets/gpu/check_gpu.py": 'print("ours")\n'})
    publication = lab.open().publish()
    assert 'print("ours")' in publication.markdown["gpu-job.md"]
    assert b'print("ours")\n' in publication.files.values()
    lab.write({"snippets/gpu/check_gpu.py": "print(\n", "snippets/gpu/waits.sh": "true\n"})
    assert places(lab) == [("syntax", "snippets/gpu/check_gpu.py", 1), ("unused-snippet", "snippets/gpu/waits.sh", 1)]


@pytest.mark.parametrize("name", ["gpu/gpu.submit", "gpu.submit.j2", "gpu/gpu.sumbit.j2"])
def test_a_snippet_that_nearly_has_the_name_is_told_so(lab, name):
    (finding,) = lab.write({f"snippets/{name}": "queue\n"}).open().findings
    assert "it must be called snippets/gpu/gpu.submit.j2." in finding.fix


def test_an_own_page_can_use_the_series_snippets(lab):
    assert "torch.cuda" in lab.write({"docs/ours.md": '{{ save("gpu/check_gpu.py") }}'}).markdown("ours.md")


@pytest.mark.parametrize("saved", [ADDED, "\ufeff\n<!-- Ours. -->\n" + ADDED.replace("\n", "\r\n")])
def test_a_section_is_added_and_the_rest_stays(lab, saved):
    before = lab.markdown("gpu-job.md")
    after = lab.write({"docs/gpu-job.md": saved.encode()}).markdown("gpu-job.md")
    assert after == before.replace("Make a folder", "Ask help@x.example for an account first.\n\nMake a folder")
    assert lab.codes() == []


@pytest.mark.parametrize("page", series.page_names())
def test_every_block_takes_an_addition(site, page):
    blocks = series.blocks_in(series.text_of(f"docs/{page}"))
    own = "".join(f"{{% block {name} %}}{{{{ super() }}}}\nOURS{name}.\n{{% endblock %}}\n" for name in blocks)
    site.with_packaged_series(series=[page])
    before = site.markdown(page)
    after = site.write({f"docs/{page}": f'{{% extends "series/{page}" %}}\n{own}'}).markdown(page)
    assert [name for name in blocks if f"\n\nOURS{name}.\n" not in after] == []
    assert set(before.split("\n")) <= set(after.split("\n"))


def test_an_added_step_is_part_of_the_walk(lab):
    page = EXTENDS + '{% block end %}{{ run("ours.sh", expect="ours") }}{% endblock %}'
    opened = lab.write({"docs/gpu-job.md": page, "snippets/ours.sh": "echo ours\n"}).open()
    (walk,) = (walk for walk in opened.walks if walk.uri == "gpu-job.md")
    assert (walk.steps[-1].file, walk.steps[-1].line, walk.live, opened.findings) == ("docs/gpu-job.md", 2, True, [])


def test_front_matter_adds_to_the_originals(lab):
    opened = lab.write({"docs/gpu-job.md": "---\ntitle: Ours\nLive: no\n---\n" + ADDED}).open()
    (walk,) = (walk for walk in opened.walks if walk.uri == "gpu-job.md")
    assert (walk.live, walk.model.name) == (False, "Tesla T4")
    lab.build_strictly()
    assert "<title>Ours" in lab.read("site/gpu-job/index.html")


@pytest.mark.parametrize(
    "page",
    [
        EXTENDS + "{% block pytorch %}{% endblock %}{% block troubleshooting %}{% endblock %}",
        "# Ours\n\nSee the wiki.\n",
    ],
)
def test_links_to_a_heading_that_the_lab_has_removed_do_not_break_the_build(lab, page):
    assert "(gpu-job.md#troubleshooting)" in "".join(lab.open().publish().markdown.values())
    lab.write({"docs/gpu-job.md": page}).build_strictly()
    assert "(gpu-job.md) helps with" in lab.markdown("many-jobs.md")
    assert "[Run many jobs](many-jobs.md)" in lab.markdown("index.md")


@pytest.mark.parametrize(
    ("page", "code", "line", "told"),
    [
        (EXTENDS + "\n{% block intor %}A{% endblock %}", "no-block", 3, "Did you mean `intro`?"),
        ("---\nlive: no\n---\n" + EXTENDS + "{% block faq %}{% endblock %}", "no-block", 5, "troubleshooting, where"),
        (ADDED + "\n\n## Our section\n", "no-block", 7, "outside any block"),
        (EXTENDS + "{% if example %}{% block end %}{% endblock %}{% endif %}", "no-block", 2, "outside any block"),
        ('{% extends "gpu-job.md" %}', "no-snippet", 1, "Did you mean `series/gpu-job.md`?"),
        ('{% extends "series/../inventory.yml" %}', "no-snippet", 1, "no page"),
        (EXTENDS + "{% block end %}\n{{ vars.suport }}{% endblock %}", "template", 3, "Did you mean `support`?"),
        (EXTENDS + "{% block end %}", "template", 2, "has no {% endblock %}"),
        (
            EXTENDS + "{% block files %}{% endblock %}{% block end %}{{ save('gpu/gpu.submit.j2') }}{% endblock %}",
            "missing-file",
            1,
            "never saves",
        ),
    ],
)
def test_a_mistake_in_an_extension_is_reported_there(lab, page, code, line, told):
    first = lab.write({"docs/gpu-job.md": page}).open().findings[0]
    assert (first.code, first.severity, first.file, first.line) == (code, "error", "docs/gpu-job.md", line)
    assert told in first.explanation


def test_extending_needs_the_series(site):
    assert site.write({"docs/index.md": ADDED}).codes() == ["no-series"]
    assert "[no-series]" in site.pooldocs("eject", "docs/gpu-job.md").output


def test_ejecting_changes_nothing_until_the_copy_is_edited(lab):
    before = lab.open().publish().markdown
    assert lab.pooldocs("eject", "docs/gpu-job.md", "index", "gpu/gpu.submit").exit_code == 0
    assert (lab.open().publish().markdown, lab.codes()) == (before, [])
    lab.replace("docs/gpu-job.md", "fifteen minutes", "an hour").replace(
        "snippets/gpu/gpu.submit.j2", "queue", "queue 1"
    )
    assert all(text in lab.markdown("gpu-job.md") for text in ("an hour", "queue 1"))

    files = files_of(lab.folder)
    assert "docs/gpu-job.md:1: error [exists]" in lab.pooldocs("eject", "pool", "gpu-job").output
    assert "Did you mean `snippets/gpu/wait.sh`?" in lab.pooldocs("eject", "gpu/wiat.sh").output
    assert lab.pooldocs("eject", "../../etc/passwd").exit_code == 2
    assert files_of(lab.folder) == files


@pytest.mark.parametrize(
    ("file", "text", "original", "old", "line"),
    [
        ("snippets/gpu/wait.sh", "sleep 1\n", "snippets/gpu/wait.sh", "condor_wait", 1),
        ("docs/gpu-job.md", "# Ours\n", "docs/gpu-job.md", "fifteen minutes", 1),
        ("docs/gpu-job.md", REPLACED, "docs/gpu-job.md", "Note down", 2),
    ],
)
def test_a_changed_original_is_told_and_shown_until_it_is_accepted(package, lab, file, text, original, old, line):
    assert lab.write({file: text}).codes() == []
    package.replace(original, old, f"{old} NEWER")
    assert places(lab) == [("changed-original", file, line)]
    lab.build_strictly()
    shown = lab.pooldocs("diff", file).output.splitlines()
    assert [line[0] for line in shown if old in line and line[0] in "+-"] == ["-", "+"]
    assert [line for line in shown if line.startswith("+") and "NEWER" in line]
    assert lab.pooldocs("eject", "pool").exit_code == lab.pooldocs("upgrade").exit_code == 0
    assert lab.codes() == ["changed-original"]
    assert lab.pooldocs("diff", "--accept", file).exit_code == 0
    assert (lab.codes(), lab.read(file)) == ([], text)


def test_accepting_one_leaves_the_other(package, lab):
    for name in ("snippets/gpu/wait.sh", "snippets/gpu/verify.sh"):
        lab.write({name: "true\n"})
        package.write({name: "false\n"})
    lab.pooldocs("diff", "--accept", "./snippets/gpu/wait.sh")
    assert places(lab) == [("changed-original", "snippets/gpu/verify.sh", 1)]
    assert "+true" in lab.pooldocs("diff", "--mine", "snippets/gpu/wait.sh").output
    assert lab.pooldocs("diff", "inventory.yml").exit_code == 2


def test_an_added_section_follows_a_new_release_without_a_finding(package, lab):
    lab.write({"docs/gpu-job.md": ADDED + REPLACED.removeprefix(EXTENDS)})
    package.replace("docs/gpu-job.md", "fifteen minutes", "ten minutes")
    assert all(text in lab.markdown("gpu-job.md") for text in ("ten minutes", "Ask help@", "Our cards have labels"))
    assert lab.codes() == []


def test_without_a_lock_check_says_that_it_cannot_tell(package, lab):
    (lab.folder / "series.lock").unlink()
    checked = lab.write({"snippets/gpu/wait.sh": "true\n"}).pooldocs("check", "--strict")
    assert (checked.exit_code, "`pooldocs diff --accept` writes it" in checked.output) == (0, True)
    lab.pooldocs("diff", "--accept")
    package.write({"snippets/gpu/wait.sh": "false\n"})
    assert lab.codes() == ["changed-original"]


@pytest.mark.parametrize(
    ("old", "new", "codes"),
    [
        ("\n", "\r\n\r\n", []),
        ("format 1", "format 2", ["damaged-lock"]),
        ("\ndocs/pool.md ", "\n<<<<<<< HEAD\ndocs/pool.md ", ["damaged-lock"]),
        ("\ndocs/status.md", "\ndocs/x.md eNo=\ndocs/status.md", ["damaged-lock"]),
    ],
)
def test_a_damaged_lock_is_a_warning_and_is_never_written_over(lab, old, new, codes):
    damaged = lab.replace("series.lock", old, new).read("series.lock")
    assert lab.codes() == codes
    for command in (["eject", "pool"], ["diff", "--accept"], ["upgrade"]) if codes else ():
        assert (lab.pooldocs(*command).exit_code, lab.read("series.lock")) == (1, damaged)


def test_a_new_release_dates_only_the_records_of_what_it_changes(package, tmp_path):
    SiteFolder(tmp_path).pooldocs("new", "demo", "--example")
    demo = SiteFolder(tmp_path / "demo")
    package.replace("snippets/operating/look.sh", "condor_status", "condor_status -wide")
    package.replace("docs/gpu-job.md", "fifteen minutes", "ten minutes")
    (finding,) = json.loads(demo.pooldocs("check", "--format", "json").stdout)["findings"]
    assert (finding["code"], finding["file"]) == ("out-of-date", "records/operating/lab.rehearsal.json")
    assert "steps changed. A new release of the series has changed snippets/operating/look.sh." in finding["message"]
    demo.build_strictly()
    assert "Out of date" in demo.read("site/operating/index.html")
    assert "Out of date" not in demo.read("site/gpu-job/index.html")

    demo.replace("inventory.yml", "driver: 580.65.06", "driver: 580.82.07")
    with pytest.raises(SystemExit):  # that is the lab's own doing, as in any site
        demo.build_strictly()


def test_the_preview_follows_an_override_that_comes_and_goes(lab, preview_of):
    preview = preview_of(lab)
    lab.write({"snippets/gpu/wait.sh": "echo zebra\n"})
    assert ("zebra" in preview.update().read("gpu-job/index.html"), preview.whole_builds) == (True, 0)
    (lab.folder / "snippets/gpu/wait.sh").unlink()
    lab.write({"docs/gpu-job.md": ADDED.replace("intro", "intor")})
    assert "[no-block]" in preview.update().read("gpu-job/index.html")
    lab.write({"docs/gpu-job.md": ADDED})
    assert "Ask help@" in preview.update().read("gpu-job/index.html")
    (lab.folder / "docs/gpu-job.md").unlink()
    page = preview.update().read("gpu-job/index.html")
    assert ("fifteen minutes" in page, "Ask help@" in page, "zebra" in page) == (True, False, False)


def test_the_preview_starts_with_a_broken_inventory(lab, preview_of):
    preview = preview_of(lab.replace("inventory.yml", "scheduler", "schedular"))
    assert all("[unknown-key]" in preview.read(name) for name in ("index.html", "gpu-job/index.html"))
    lab.replace("inventory.yml", "schedular", "scheduler")
    assert "fifteen minutes" in preview.update().read("gpu-job/index.html")
