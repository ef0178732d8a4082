"""A finding in a packaged file names a line that the lab can change."""

import pytest

from support import REPOSITORY, host, inventory_of

ON_SLURM = {"scheduler": "slurm", "version": "24.11.4"}
T4 = {"name": "Tesla T4", "gres": "t4"}
NODES = {"n1": host(T4, partitions=["gpu"])}
UNCHECKED = {"unchecked_rules": ["MaxCPUsPerSocket=2"]}
MISSPELT = inventory_of({"n1": host("T4")}, job_lines=["requst_disk = 1"])


@pytest.mark.parametrize(
    ("inventory", "code", "at"),
    [
        (inventory_of(NODES, **ON_SLURM, partitions={"cpu": {}, "gpu": UNCHECKED}), "not-checked", '"gpu": {'),
        (inventory_of(NODES, **ON_SLURM, job_lines=["--reservation=x"]), "not-checked", '"job_lines": ['),
        (MISSPELT, "unknown-command", '"job_lines": ['),
        (inventory_of({"n1": host("T4")}, job_lines=["requirements = Foo == 1"]), "not-checked", '"job_lines": ['),
    ],
)
def test_it_is_the_inventorys_and_is_told_once(site, inventory, code, at):
    site.with_packaged_series(inventory, series=["gpu-job", "slurm-job"])
    (finding,) = site.open().findings
    assert (finding.code, finding.file) == (code, "inventory.yml")
    assert inventory.split("\n")[finding.line - 1].strip() == at
    assert "`pooldocs eject snippets/" in finding.fix
    assert str(REPOSITORY) not in str(finding)


def test_it_can_be_allowed_at_that_line(site):
    inventory = inventory_of({"n1": host("T4")}, job_lines=["request_licence = 1"])
    site.with_packaged_series(inventory, series=["gpu-job"])
    assert site.codes() == ["not-checked"]
    assert site.replace("inventory.yml", '"job_lines": [', '"job_lines": [ # pooldocs: allow not-checked').codes() == []


def test_a_page_that_misuses_a_packaged_snippet_is_the_cause(site):
    site.with_packaged_series(inventory_of({"n1": host("T4")}), series=[]).write(
        {"docs/ours.md": '{{ save("cwl/run_cwl.sh.j2") }}\n'}
    )
    assert [(each.code, each.file) for each in site.open().findings] == [("template", "docs/ours.md")]


def test_it_stands_in_the_preview_of_the_pages_that_it_touches(site, preview_of):
    preview = preview_of(site.with_packaged_series(MISSPELT, series=["gpu-job", "pool"]).write({"docs/a.md": ""}))
    assert "warning [unknown-command]" in preview.read("gpu-job/index.html")
    assert "unknown-command" not in preview.read("pool/index.html")


@pytest.mark.daemons
def test_a_failed_step_names_the_card_or_the_labs_own_snippet(lab, stage):
    lab.write(
        {
            "snippets/gpu/list-pool.sh": "echo nothing\n",
            "snippets/many-jobs/htcondor/sweep.submit.j2": "executable = /bin/true\nqueue\n",
        }
    )
    lab.write({"docs/gpu-job.md": '{% extends "series/gpu-job.md" %}'})
    (lab.folder / "series.lock").unlink()
    done = lab.run(
        "pooldocs", "test", "--stand-ins", "--record", "docs/gpu-job.md", "docs/many-jobs.md", "--junit", "out.xml"
    )
    lines = lab.read("inventory.yml").split("\n")
    card = next(number for number, line in enumerate(lines, 1) if "Tesla T4" in line) - 1
    assert (done.returncode, (lab.folder / "series.lock").exists()) == (1, True)
    for place in ("snippets/gpu/list-pool.sh:1", f"inventory.yml:{card}"):
        assert all(f"{place}: error [step-failed]" in text for text in (done.stdout, lab.read("out.xml"))), done.stdout
    assert "also be in your snippets/many-jobs/htcondor/sweep.submit.j2" in done.stdout
    assert str(REPOSITORY / "docs") not in done.stdout

    failing = lab.read("snippets/gpu/list-pool.sh")
    (expired,) = lab.write({"snippets/gpu/list-pool.sh": "echo other\n"}).open().findings
    assert expired.message.endswith("The steps differ in snippets/gpu/list-pool.sh.")  # the run stopped there
    earlier = '{% extends "series/gpu-job.md" %}{% block intro %}{{ run("first.sh") }}{% endblock %}'
    files = {"snippets/gpu/list-pool.sh": failing, "snippets/first.sh": "true\n", "docs/gpu-job.md": earlier}
    (expired,) = lab.write(files).open().findings
    assert expired.message.endswith("The steps differ in snippets/first.sh.")
