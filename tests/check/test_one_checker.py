"""A mistake gives the same finding wherever its example stands, and whichever command looks at it."""

import json
import subprocess
import textwrap

import pytest

INVENTORY = """\
format: 1
pools:
  c:
    scheduler: slurm
    version: 24.11.5
    driver: 580.65.06
    qos: [normal]
    environments:
      old: {modules: [PyTorch/2.5.1], packages: [torch==2.5.1+cu118]}
      new: {modules: [PyTorch/2.9.1], packages: [torch==2.9.1+cu128]}
    partitions: {cpu: {default: true, max_time: "01:00:00"}, gpu: {max_time: 2-00:00:00}}
    hosts:
      c1: {partitions: [cpu]}
      b: {partitions: [gpu], gpus: [{name: NVIDIA B200, gres: b200}]}
      a: {partitions: [gpu], gpus: [{name: NVIDIA A30, gres: a30}]}
"""
CUDA = "python -c 'import torch; torch.ones(1).cuda()'"
SITE = "site_name: x\nplugins: [pooldocs]\n"


def findings(site, *command):
    return json.loads(site.pooldocs(*command, "--format", "json").stdout)["findings"]


def codes(site, *command):
    return [finding["code"] for finding in findings(site, *command)]


@pytest.mark.parametrize(
    ("options", "commands", "code", "line"),
    [
        ("-p gone", "true", "no-match", 2),
        ("--time=20:00:00", "true", "no-match", 1),
        ("--mem=1.5G", "true", "bad-request", 2),
        ("-p gpu --gres=gpu:b200:1", "module load PyTorch/2.5.1\npython -V", "wrong-card", 2),
        ("-p gpu", CUDA, "no-gpu", 2),
        ("-p gpu --gres=gpu:1", f"apptainer exec any.sif {CUDA}", "no-nv", 3),
        ("-p cpu", "module load PyTorch/2.9.1-old", "stale-module", 3),
        ("-p cpu", "module load PyTorch/2.9.1\npip install torchvision", "replaces-pin", 4),
    ],
)
def test_the_same_mistake_gives_the_same_finding(site, options, commands, code, line):
    script = f"#!/bin/bash\n#SBATCH {options}\n{commands}\n"
    forms = {  # the file, its text, the number of lines above the script, and the command
        "snippet": ("snippets/job.sbatch", script, 0, ["check"]),
        "Markdown": ("plain/a.md", f"# A\n\n```bash\n{script}```\n", 3, ["check", "plain/a.md"]),
        "reST": ("plain/a.rst", f"Run::\n\n{textwrap.indent(script, '  ')}", 2, ["check", "plain/a.rst"]),
        "script": ("plain/job.sbatch", script, 0, ["check", "plain/job.sbatch"]),
        "match": ("plain/job.sbatch", script, 0, ["match", "plain/job.sbatch"]),
    }
    site.write({"inventory.yml": INVENTORY, "docs/index.md": '{{ save("job.sbatch") }}'})
    site.write({file: text for file, text, _, _ in forms.values()})

    def comparable(finding, file, above):
        message = finding["message"].partition("If it is meant to fail")[0]  # Each format has its own comments.
        return finding | {"file": finding["file"] == file, "line": finding["line"] - above, "message": message}

    found = {
        form: [comparable(each, file, above) for each in findings(site, *command)]
        for form, (file, _, above, command) in forms.items()
    }
    assert [(each["code"], each["file"], each["line"]) for each in found["snippet"]] == [(code, True, line)]
    assert found == dict.fromkeys(forms, found["snippet"])


@pytest.mark.parametrize(
    ("case", "files", "code"),
    [
        ("docs/check-quieter-than-match", {}, "no-gpu"),
        ("docs/default-partition", {"job.sbatch": "#!/bin/bash\n#SBATCH --time=20:00:00\n./sweep\n"}, "no-match"),
        ("docs/default-partition", {"job.sbatch": b"#!/bin/bash\r\n#SBATCH --time=5\r\n./sweep\r\n"}, "bad-request"),
    ],
)
def test_check_says_what_match_says(site, case, files, code):
    site.with_case(case).write(files)
    assert codes(site, "check", "job.sbatch") == [code]
    assert findings(site, "check", "job.sbatch") == findings(site, "match", "job.sbatch")


def test_a_whole_script_in_a_page_goes_to_the_default_partition(site):
    assert codes(site.with_case("docs/default-partition"), "check", ".") == ["no-match"]


def test_a_finding_in_a_script_that_the_job_starts_names_that_file(site):
    files = {"j/job.sh": "#!/bin/sh\n#SBATCH -p cpu\nbash bin/a.sh\n", "j/bin/a.sh": "\nml PyTorch/2.9.1-old\n"}
    site.write({"inventory.yml": INVENTORY, **files})
    for command in ("check", "match"):
        assert [(each["file"], each["line"]) for each in findings(site, command, "j/job.sh")] == [("j/bin/a.sh", 2)]
    assert findings(site, "check", "j", "--exclude", "bin/") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{{ pool.name }} has a Tesla K40.", ["stale-model"]),
        ("{{ pool.name }}: the Tesla K40 was retired.", []),
        ("{{ pool.name }}\n\n<!-- pooldocs: allow-file -->\n\nA Tesla K40.", []),
        ("{{ pool.name }}\n\n```\nrequest_gpus = 9\n```\n", ["no-match"]),
        ("{% if pool.name == 'other' %}\n```\nrequest_gpus = 9\n```\n{% endif %}", []),
    ],
)
def test_a_site_and_its_docs_folder_give_the_same_findings(site, text, expected):
    site.write({"mkdocs.yml": SITE, "docs/index.md": text})
    assert (codes(site, "check"), codes(site, "check", "docs")) == (expected, expected)


@pytest.mark.parametrize("path", ["docs/slurm-job.md", "docs", "."])
def test_a_path_fails_if_its_template_does_not_build(site, path):
    result = site.with_case("safety/check-path-template").pooldocs("check", path)
    assert (result.exit_code, "docs/slurm-job.md:3: error [no-snippet]" in result.output) == (1, True)


def test_a_site_in_a_folder_of_the_repository(site):
    files = {"mkdocs.yml": SITE, "inventory.yml": site.read("inventory.yml"), "docs/a.md": "{{ nope }}"}
    site.write({f"web/{name}": text for name, text in files.items()})
    (site.folder / "inventory.yml").unlink()
    assert [(each["file"], each["code"]) for each in findings(site, "check", "web/docs")] == [
        ("web/docs/a.md", "template")
    ]


def test_a_path_gets_only_its_own_findings(site):
    pages = {"docs/a.md": "{{ nope }}", "docs/b.md": '{{ run("b.sh") }}', "snippets/b.sh": "if true; then\n"}
    site.write({"mkdocs.yml": SITE, **pages})
    assert [codes(site, "check", path) for path in pages] == [["template"], ["syntax"], ["syntax"]]
    assert codes(site, "check", "docs/index.md") == []
    assert codes(site, "check", ".", "--exclude", "a.md") == ["syntax"]


@pytest.mark.parametrize("path", [".", "docs"])
def test_the_hook_fails_on_a_pin_without_cuda_code(site, path):
    site.with_packaged_series().write({"docs/notes.txt": ""}).replace("inventory.yml", "+cu126", "+cpu")
    assert "cpu-build" in codes(site, "check", path)


def test_a_baseline_never_excuses_what_stops_the_build(site):
    site.write({"mkdocs.yml": SITE, "docs/a.md": "{{ nope }} K80", "snippets/unused.sh": "true\n"})
    assert codes(site, "check", ".", "--baseline", "b.json", "--write-baseline") == ["template"]
    assert codes(site, "check", ".", "--baseline", "b.json") == ["template"]
    site.write({"docs/a.md": '{{ run("unused.sh") }}'})
    assert codes(site, "check", ".", "--baseline", "b.json", "--write-baseline") == []
    assert json.loads(site.read("b.json"))["findings"] == []


def test_match_reads_a_pipe(site):
    process = site.write({"inventory.yml": INVENTORY}).start("pooldocs", "match", "/dev/stdin", stdin=subprocess.PIPE)
    assert "can run on c1" in process.communicate("#!/bin/sh\n#SBATCH -p cpu\n")[0]


def test_the_pages_of_a_site_without_the_plugin_are_no_templates(site):
    site.write({"mkdocs.yml": "site_name: x  # checked by pooldocs\n", "docs/a.md": "{{ nope }}"})
    assert codes(site, "check", ".") == []


@pytest.mark.parametrize(
    ("commands", "step", "expected"),
    [
        ("./prog", "true", ["missing-file"]),
        ("chmod +x prog\nls prog\n./prog\n./prog again", "cat prog", ["missing-file"]),
        ("nvcc -o prog /src/prog.cu\n./prog", "true", []),
        ("gcc /src/main.c\n./a.out", "true", []),
        ("make\n./prog", "true", []),
        ("cat > prog <<END\ntrue\nEND\nbash prog", "true", []),
        ("bash prog", "cat >prog <<END\ntrue\nEND", []),
        ("bash prog", "cat <<END > ./prog\ntrue\nEND", []),
    ],
)
def test_a_file_that_the_job_or_a_here_document_makes_is_not_missing(site, commands, step, expected):
    snippets = {"snippets/job.sh": f"#!/bin/bash\n#SBATCH -p cpu\n{commands}\n", "snippets/do.sh": f"{step}\n"}
    site.write({"inventory.yml": INVENTORY, "docs/index.md": '{{ save("job.sh") }}\n{{ run("do.sh") }}', **snippets})
    assert site.codes() == expected
