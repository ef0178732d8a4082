"""A request with several faults is one finding that names them all."""

import json
import re

import pytest

from support import SITES

TOO_LONG = "Also, partition gpu allows a time of 1-00:00:00, and the job asks for 3-00:00:00."


def further_faults(tree, name, text):
    answer = tree.write({name: text}).pooldocs("check", name, "--format", "json")
    (finding,) = json.loads(answer.stdout)["findings"]
    return [line for line in finding["message"].splitlines() if line.startswith("Also, ")]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-p gpu --gres=gpu:k80:1 --time=3-0", [TOO_LONG]),
        ("-p gpu --gres=gpu:9 --time=3-0", [TOO_LONG]),
        ("-p gpu --gres=gpu:1 --constraint=kepler --time=3-0", [TOO_LONG]),
        ("-p batch -c 64 --mem=500G", ["Also, a node has only 128 GiB of memory, and the job asks for 500 GiB."]),
        ("-p gpu --gres=gpu:1 --time=3-0", []),
        ("-p gpu --gres=gpu:k80:1", []),
        ("-p gpu --gres=gpu:4 --constraint=kepler", []),  # Only some of the nodes have too few GPUs.
        ("-p gpu,batch --constraint=kepler --time=3-0", []),  # The partition batch allows that time.
        ("-p gone --time=3-0", []),
    ],
)
def test_slurm(tree, options, expected):
    assert further_faults(tree, "job.sbatch", f"#!/bin/bash\n#SBATCH {options}\nhostname\n") == expected


@pytest.mark.parametrize("qos", ["--qos=gpu-week", "--qos=gone", ""])
@pytest.mark.parametrize(("partition", "is_too_long"), [("h200", True), ("trial", True), ("cpu", False)])
def test_a_job_with_the_wrong_qos_is_held_to_those_that_the_partition_takes(tree, qos, partition, is_too_long):
    tree.write({"inventory.yml": (SITES / "centre.yml").read_text()})
    text = f"#!/bin/bash\n#SBATCH -p {partition} {qos} --nodes=1 --time=3-0 --exclusive\nhostname\n"
    output = tree.write({"job.sbatch": text}).pooldocs("check", "job.sbatch").output
    assert output.count("and the job asks for 3-00:00:00") == is_too_long


@pytest.mark.parametrize(
    ("options", "missing", "fits"),
    [
        ("-p a100 -q gpu-day --gres=gpu:a100_3g.20gb:1", "partition a100 has GPUs of type a100_3g.20gb", "trial"),
        ("-q cpu-day --gres=gpu:1", "partition cpu (the default) has GPUs", "a100, trial, l40, h200 or mi100"),
        ("-p l40 -q gpu-day --gres=gpu:4", None, "h200"),  # The partition trial has six GPUs, but allows only one.
        ("-p l40 -q gpu-week --gres=gpu:h200:1 --time=3-0", "partition l40 has GPUs of type h200", None),  # Too long.
        ("-p a100 -q gpu-day --gres=gpu:gh200:1", "partition a100 has GPUs of type gh200", None),  # It is closed.
        ("-p a100 -q gpu-day --gres=gpu:1 -w l1", None, "l40"),
        ("-p a100 -q cpu-day --gres=gpu:1", None, None),  # The partition is right, and the QOS is wrong.
        ("-p cpu -q cpu-day --mem=500G", None, None),  # Only GPU nodes have so much.
    ],
)
def test_a_job_in_the_wrong_partition_is_told_the_right_one(tree, options, missing, fits):
    tree.write({"inventory.yml": (SITES / "centre.yml").read_text()})
    tree.write({"job.sbatch": f"#!/bin/bash\n#SBATCH --nodes=1 --time=10 {options}\nhostname\n"})
    for command in ("check", "match"):
        output = tree.pooldocs(command, "job.sbatch").output
        assert "[no-match]" in output
        assert re.findall(r"No node of (.*)\.", output) == [missing] * bool(missing)
        assert re.findall(r"fits partition (.*)\.", output) == [fits] * bool(fits)


@pytest.mark.parametrize(("time", "is_told"), [("1:00:00", True), ("3-0", False)])
def test_the_right_partition_is_also_named_on_a_cluster_without_qos(tree, time, is_told):
    tree.write({"job.sbatch": f"#!/bin/bash\n#SBATCH -p batch --gres=gpu:1 --time={time}\nhostname\n"})
    output = tree.pooldocs("check", "job.sbatch").output
    assert "No node of partition batch" in output
    assert ("fits partition gpu" in output) == is_told


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        ("Use the k80 partition.", ["stale-partition"]),
        ("The k80 partition is gone.", []),
        ("The k80 partition does not exist any more.", []),
        ("## What is gone\n\n- The k80 partition\n- The host old03", []),
        ("Ask for a Tesla K80 GPU. Short tests go to the k80 partition.", ["stale-model", "stale-partition"]),
    ],
)
def test_a_gpu_and_the_partition_that_is_named_after_it(tree, found, line, codes):
    tree.write({"inventory.yml": (SITES / "centre.yml").read_text()})
    assert sorted(code for _, code in found(f"{line}\n")) == codes


@pytest.mark.parametrize(("option", "is_told"), [("--cpu-per-task=2", True), ("--gres=gpu:k80:1", False)])
def test_the_report_says_that_a_malformed_request_may_hide_faults(tree, option, is_told):
    output = tree.write({"job.sbatch": f"#!/bin/bash\n#SBATCH {option}\nhostname\n"}).pooldocs("check", ".").output
    assert ("may have further faults" in output) == is_told


@pytest.mark.parametrize("other", ["", "--exclusive", "--gres=gpu:9", "--constraint=x --gres=gpu:k80:1"])
@pytest.mark.parametrize(("qos", "times"), [("gpu-week", 1), ("gpu-day", 0)])
def test_a_qos_that_the_partition_refuses_is_named_once_whatever_else_is_wrong(tree, other, qos, times):
    tree.write({"inventory.yml": (SITES / "centre.yml").read_text()})
    tree.write({"job.sbatch": f"#!/bin/bash\n#SBATCH -p h200 -q {qos} -N1 -t 10 {other}\nhostname\n"})
    assert tree.pooldocs("check", "job.sbatch").output.count("partition h200 does not admit") == times


def test_a_note_about_a_request_names_its_place(tree):
    example = "```sh\nsinteractive -p l40 --gres=gpu:1 -N1 -t 10\n```\n"
    tree.write({"inventory.yml": (SITES / "centre.yml").read_text(), "a.md": f"# A\n\n{example}\n{example}"})
    output = tree.pooldocs("check", "a.md").output
    assert "a.md:4 and one more place: note: Whether this job can start" in output
    assert "Add `--qos=gpu-day` or `--qos=gpu-week` to the job." in output


def test_a_job_whose_environment_fails_on_all_its_gpus_is_told_the_right_environment(tree):
    tree.write({"inventory.yml": (SITES / "centre.yml").read_text()})
    job = (
        "#!/bin/bash\n#SBATCH -p {} -q gpu-day -N1 -t 9 -G1\nsource /projects/$USER/envs/pytorch/bin/activate\npython\n"
    )
    for partitions, is_told in (("mi100", True), ("mi100,l40", False)):
        output = tree.write({"job.sbatch": job.format(partitions)}).pooldocs("check", "job.sbatch").output
        assert ("[wrong-card]" in output, "use the environment rocm," in output) == (True, is_told)
        assert re.findall(r"#SBATCH --partition=(.*)", output) == ["a100"]  # A submit filter may refuse a list.


@pytest.mark.parametrize(("command", "scheduler"), [("qsub -I -q gpu", "PBS or Grid Engine"), ("bsub -n 4 a", "LSF")])
def test_a_command_of_another_scheduler_gets_a_note(tree, command, scheduler):
    output = tree.write({"a.md": f"```sh\n{command}\n```\n"}).pooldocs("check", "a.md").output
    assert f"they are for {scheduler}: the requests at a.md:2" in output


@pytest.mark.parametrize("sentence", ["Osprey is a cluster in town.", "Osprey is a national supercomputer."])
def test_a_part_about_a_named_cluster_is_not_judged(found, sentence):
    examples = "On Osprey, run:\n\n```sh\nsrun -p alpha hostname\nsrun -p beta hostname\n```\n"
    assert (found(f"{sentence}\n\n{examples}"), len(found(examples))) == ([], 2)


@pytest.mark.parametrize(("option", "code"), [("--reservation=course", "not-checked"), ("", "no-match")])
def test_a_job_with_a_reservation_may_use_the_gpus_of_that_partition(tree, option, code):
    tree.replace("inventory.yml", "{members: false}", "{needs_reservation: true}")
    tree.write({"job.sbatch": f"#!/bin/bash\n#SBATCH -p owners --gres=gpu:1 {option}\nhostname\n"})
    answer = json.loads(tree.pooldocs("match", "job.sbatch", "--format", "json").stdout)
    assert [each["code"] for each in answer["findings"]] == [code]


def test_the_report_says_once_how_to_accept_a_job(tree):
    output = tree.write({"a.md": "`srun -p gone true`\n\n`srun -p gpu -G99 true`\n"}).pooldocs("check", "a.md").output
    assert (output.count("[no-match]"), output.count("If it is meant to fail")) == (2, 1)


def test_a_finding_at_the_first_line_of_a_script_is_accepted_below_it(tree, found):
    first, comment, rest = "#!/bin/bash\n", "# pooldocs: allow no-match\n", "#SBATCH --mem=900G\nhostname\n"
    assert "below the `#!` line" in tree.write({"a.sbatch": first + rest}).pooldocs("check", "a.sbatch").output
    assert found(first + comment + rest, name="a.sbatch") == []


@pytest.mark.parametrize("above", ["# a.sbatch\n", "\n"])
def test_a_line_above_the_interpreter_is_an_error_in_a_script_and_not_in_a_page(found, above):
    script = f"{above}#!/bin/bash\n#SBATCH --mem=1G\nhostname\n"
    assert found(f"```sh\n{script}```\n") == []
    assert found(script, name="a.sbatch") == [(1, "bad-request")]


def test_the_report_counts_the_findings_that_comments_hide(tree):
    example = "`srun -p gpu --gres=gpu:k80:1 true`\n\n"
    allowed = f"<!-- pooldocs: allow no-match -->\n{example}"
    assert "hide" not in tree.write({"a.md": example}).pooldocs("check", "a.md").output
    assert "comments hide two findings" in tree.write({"a.md": allowed * 2 + example}).pooldocs("check", "a.md").output


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            'requirements = Machine == "gone"\nrequire_gpus = Capability > 20',
            ["Also, every GPU fails `Capability > 20`."],
        ),
        ('requirements = Machine == "gone"\nrequire_gpus = Capability > 7', []),
        ("require_gpus = Capability > 20", []),
    ],
)
def test_htcondor(tree, lines, expected):
    assert further_faults(tree, "job.sub", f"executable = /bin/true\nrequest_gpus = 1\n{lines}\nqueue\n") == expected


def test_match_names_each_fault_once(tree):
    for gpus in ("gpu:k80:1", "gpu:9"):
        tree.write({"job.sbatch": f"#!/bin/bash\n#SBATCH -p gpu --gres={gpus} --time=3-0\nhostname\n"})
        assert tree.pooldocs("match", "job.sbatch", "--pool", "campus").output.count(TOO_LONG) == 1
