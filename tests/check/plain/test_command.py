"""`pooldocs check PATH...` as a lab adopts it."""

import json
import os
import re
import shlex

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from pooldocs.base.cache import Cache
from pooldocs.check.plain_docs import read_plain_docs
from pooldocs.pool.inventory import load_inventory
from support import REPOSITORY

SECOND = (
    "  annex:\n    scheduler: slurm\n    hosts: {k1: {partitions: [kepler], gpus: [{name: Tesla K80, gres: k80}]}}\n"
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Type:\n\n{}```sh\nsrun -p gone true\n```\n"),
        ("a.md", "Type:\n\n{}Run\n`srun -p gone true`.\n"),
        ("a.rst", "Type:\n\n{}.. code-block:: bash\n\n   srun -p gone true\n"),
        ("a.rst", "Type:\n\n{}::\n\n   srun -p gone true\n"),
        ("a.rst", "Title\n\n{}Type this::\n\n   echo\n\n   srun -p gone true\n"),
        ("a.rst", "Type:\n\n{}Run\n``srun -p gone true``.\n"),
        ("a.sbatch", "#!/bin/sh\n{}#SBATCH -p gone\nhostname\n"),
    ],
)
def test_the_comment_that_a_finding_suggests_works_in_that_file(tree, name, text):
    comment = re.search("put `(.*)` above", tree.write({name: text.format("")}).pooldocs("check", name).output)[1]
    above = comment + ("\n\n" if name.endswith(".rst") else "\n")
    assert tree.write({name: text.format(above)}).pooldocs("check", "--strict", name).exit_code == 0


def test_one_cause_is_one_group_with_the_nearest_thing(tree):
    pages = {"docs/a.md": "An RTX 8000.", "docs/b.rst": "\nrtx8000", "docs/c.sh": "#!/bin/sh\n#SBATCH -p gpus"}
    result = tree.write(pages).pooldocs("check", "docs")
    assert result.exit_code == 1
    assert result.output.splitlines() == [
        "docs/c.sh:2: error [no-match] Pool campus has no partition `gpus`. Did you mean `gpu`?",
        "  If it is meant to fail, put `# pooldocs: allow no-match` above this line.",
        "docs/a.md:1: warning [stale-model] This names RTX 8000, and no pool has one.",
        "  The nearest GPU is NVIDIA L40S. "
        "If it is deliberate, put `pooldocs: allow stale-model` in a comment "
        "on this line, or above its paragraph or table.",
        "  Also at:",
        "    docs/b.rst:2",
        "Read three files with one request.",
        "One error, two warnings.",
    ]
    assert tree.pooldocs("check", "docs/a.md", "docs/b.rst").exit_code == 0
    assert tree.pooldocs("check", "docs/a.md", "--strict").exit_code == 1
    assert tree.pooldocs("check", "docs", "--format", "github").stdout.count("::warning file=docs/") == 2


def test_several_clusters(tree, found):
    page = "A K80: `srun -p kepler --gres=gpu:1 x`\n\nAn A100: `srun -p gpu --gres=gpu:1 x`\n"
    tree.write({"inventory.yml": tree.read("inventory.yml") + SECOND})
    assert found({"docs/old/a.md": page, "docs/b.md": page}) == []
    assert found({}, "docs/b.md", "--pool", "campus") == [("docs/b.md", 1, "no-match")]
    tree.replace("inventory.yml", "  annex:\n", "  annex:\n    docs: old/\n")
    assert found({"docs/old/c.md": "For an A100, use campus."}) == [("docs/old/a.md", 3, "no-match")]
    assert found({}, "docs", "--exclude", "./docs/old") == []
    tree.replace("inventory.yml", "pools:", "unchecked_docs: [docs/old/a.md]\npools:")
    assert found({}, "docs/old/a.md") == []


def test_a_request_that_two_pools_serve_only_between_them(tree):
    tree.write({"inventory.yml": tree.read("inventory.yml") + SECOND, "a.md": "`srun -p kepler --gres=gpu:a100:1 x`"})
    assert "None of the pools campus and annex serves it." in tree.pooldocs("check", "a.md").output


def test_without_an_inventory(tree, found):
    (tree.folder / "inventory.yml").rename(tree.folder / "elsewhere.yml")
    assert found("K80 `srun -p gone --gres=gpu:k80:1 x`\n`srun --partiton=a x`\n`request_gpu = 1`") == [
        (2, "bad-request"),
        (3, "unknown-command"),
    ]
    assert "pooldocs sync --write" in tree.pooldocs("check", "docs").output
    assert len(found({}, "docs", "--inventory", "elsewhere.yml")) == 4
    assert found({}, "docs", "--inventory", "absent.yml") == [("absent.yml", 1, "unreadable")]


def test_the_inventory_may_lie_with_the_docs(tree, found):
    tree.write({"repo/inventory.yml": tree.read("inventory.yml"), "repo/docs/a.md": "K80"})
    (tree.folder / "inventory.yml").unlink()
    assert found({}, "repo/docs") == [("repo/docs/a.md", 1, "stale-model")]


def test_it_says_what_the_inventory_cannot_judge(tree):
    result = tree.write({"a.md": "`salloc -p batch -t 2-00:00:00`"}).pooldocs("check", "a.md")
    assert (result.exit_code, "no time limit for partition batch" in result.output) == (0, True)


def test_what_is_not_read(tree, found):
    names = ["_build/a.md", ".git/a.md", "env/a.md", "out/a.md", "_posts/2019-03-01-new.md", "CHANGELOG.md", "a.html"]
    assert found(dict.fromkeys(names, "K80") | {"env/pyvenv.cfg": "", ".gitignore": "out/", "a.md": ""}, ".") == []
    assert "Left out as history" in tree.pooldocs("check", ".").output
    assert found({}, "CHANGELOG.md") == [("CHANGELOG.md", 1, "stale-model")]
    assert found({"empty/a.png": ""}, "empty") == [("empty", 1, "no-pages")]


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda path: path.write_bytes(b"\x89PNG\0\0"), "unreadable"),
        (lambda path: path.write_bytes("caf\xe9".encode("latin-1")), "unreadable"),
        (lambda path: path.write_text("K80\n" * 2_000_000), "limit"),
        (lambda path: path.symlink_to(path.name), "bad-path"),
        (lambda path: path.symlink_to("."), "bad-path"),
        (lambda path: path.symlink_to("../../outside.md"), "bad-path"),
        (lambda path: path.symlink_to("absent.md"), "no-include"),
        (lambda path: path.write_text('--8<-- "../../outside.md"'), "bad-path"),
        (lambda path: path.write_text(f"```{{include}} {path.parents[2]}/outside.md\n```"), "bad-path"),
        (os.mkfifo, "unreadable"),
        (lambda path: path.write_text("`srun -p gone x` " * 2001), "limit"),
    ],
)
def test_a_bad_file_is_one_finding_and_stops_no_other(tree, found, make, code):
    tree.write({"outside.md": "P100", "repo/.git/HEAD": "", "repo/docs/z.md": "K80"})
    make(tree.folder / "repo/docs/bad.md")
    assert found({}, "repo/docs") == [("repo/docs/bad.md", 1, code), ("repo/docs/z.md", 1, "stale-model")]


def test_a_baseline_lets_old_findings_stand_and_new_ones_fail(tree, found):
    tree.write({"docs/a.md": "A K80 or a V100.\n\n`srun -p gone x`\n", "docs/b.md": "K80"})
    with_it = ["--baseline", "ci/baseline.json"]
    assert tree.pooldocs("check", "docs", *with_it, "--write-baseline").exit_code == 0
    tree.write({"docs/a.md": "# New\n\n`srun -p gone x`\n\n    A K80 or a  V100.\n"})
    tree.replace("inventory.yml", "owners", "goner")  # which changes what is suggested
    assert tree.pooldocs("check", "docs", *with_it).exit_code == 0
    tree.write({"docs/b.md": "K80\nK80"})
    assert found({}, "docs", *with_it) == [("docs/b.md", 2, "stale-model")]
    assert tree.pooldocs("check", "docs", *with_it).exit_code == 1
    tree.write({"docs/b.md": ""}).replace("inventory.yml", "Tesla V100-SXM2-32GB, gres: v100", "NVIDIA A30")
    assert found({}, "docs", *with_it) == [("docs/a.md", 5, "stale-model")]
    assert "one mended one" in tree.pooldocs("check", "docs", *with_it).output


def test_writing_a_baseline_loses_nothing(tree):
    tree.write({"docs/a.md": "K80", "docs/b.md": "K80"})
    for page in ("docs/a.md", "docs/b.md"):
        tree.pooldocs("check", page, "--baseline", "b.json", "--write-baseline")
    assert [entry["file"] for entry in json.loads(tree.read("b.json"))["findings"]] == ["docs/a.md", "docs/b.md"]
    result = tree.pooldocs("check", "docs", "--baseline", "docs/a.md", "--write-baseline")
    assert (result.exit_code, "[bad-baseline]" in result.output, tree.read("docs/a.md")) == (1, True, "K80")
    assert "--write-baseline" in tree.pooldocs("check", "docs", "--baseline", "absent.json").output
    assert tree.pooldocs("check", "docs", "--write-baseline").exit_code == 2


def test_the_pre_commit_hook(tree):
    manifest = REPOSITORY / ".pre-commit-hooks.yaml"
    assert tree.run("pre_commit", "validate-manifest", manifest, env={"PRE_COMMIT_HOME": ".cache"}).returncode == 0
    (hook,) = yaml.safe_load(manifest.read_text())
    command = [*shlex.split(hook["entry"]), *hook["args"]]
    assert tree.write({"docs/a.rst": "``srun -p gpu x``"}).run(*command).returncode == 0
    assert tree.replace("docs/a.rst", "gpu", "gone").run(*command).returncode == 1


PIECES = [
    *[
        "```",
        "```{note}",
        "```{eval-rst}",
        "~~~",
        ":::{code-block}",
        "::",
        ".. code-block::",
        ".. include::",
        "..",
        "> ",
    ],
    *["\n", "\n", "\n\n", "    ", "\t", "$ ", "<pre>", "</pre>", "<!--", "-->", "--8<--", "`", "'", '"', "\\", "<<END"],
    *[
        "#!/bin/sh",
        "#SBATCH ",
        "srun ",
        "sbatch ",
        "-p ",
        "--gres=",
        "gpu:",
        "k80",
        "T4",
        " partition",
        "hetjob",
        "cat x",
    ],
    *[
        "request_gpus = ",
        "require_gpus = ",
        "queue ",
        "(",
        "[",
        "<",
        "...",
        "module load ",
        "pip install torch",
        "1",
        "=",
    ],
]


def test_any_text_gives_findings_on_its_own_lines(tree):
    inventory, lines = load_inventory(tree.folder), set()

    @settings(max_examples=400, derandomize=True, deadline=None)
    @given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["a.md", "a.rst", "a.sub"]))
    def holds(text, name):
        tree.write({name: text})
        docs = read_plain_docs([tree.folder / name], tree.folder, tree.folder, [], Cache())
        for finding in docs.judged(inventory).findings:
            assert 1 <= finding.line <= text.count("\n") + 1
            lines.add(finding.line)

    holds()
    assert len(lines) > 1
