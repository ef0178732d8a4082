"""Requests against a cluster's rules, and against an inventory that lacks them."""

from pathlib import Path

import pytest

from pooldocs.schedulers.slurm import SCHEDULER as slurm
from support import host, inventory_of, pool_of

RULED = Path(__file__).with_name("ruled.yml").read_text()
A100S = {"n1": host({"name": "A100-SXM4-80GB", "gres": "a100", "count": 4}, partitions=["gpu"], cpus=32)}


def answer(pool, *options, line_end="\n"):
    lines = ["#!/bin/bash", *(f"#SBATCH {option}" for option in options), "hostname", ""]
    (match,) = slurm.match(line_end.join(lines), "job", pool)
    return match.hosts, [finding.code for finding in match.findings if finding.code != "no-account"]


@pytest.mark.parametrize(
    ("options", "hosts"),
    [
        ("-t 7-0", ["c1", "c2"]),
        ("-G1", []),  # the default partition has no card
        ("-p gpu -G3 -t 2-0 --qos=long", ["l01", "l02", "t1"]),
        ("-p gpu -G4", []),
        ("-p gpu -G1 -t 400-00:00:00", []),
        ("-p admin -G1", []),
        ("-p gpu -G1 -C turing", ["t1"]),
        ("-p gpu -G1 -C turing&ada", []),
        ("-p gpu -G1 -C turing|ada&intel", ["l01", "l02"]),
    ],
)
def test_limits_the_default_partition_and_features_decide(ruled, options, hosts):
    assert answer(ruled, options)[0] == hosts


@pytest.mark.parametrize(("option", "words"), [("--qos=lnog", "no QOS `lnog`"), ("-C adda", "no feature `adda`")])
def test_a_name_that_the_cluster_lacks_is_an_error_with_the_nearest(site, option, words):
    site.write({"inventory.yml": RULED, "job": f"#!/bin/bash\n#SBATCH -p gpu -G1\n#SBATCH {option}\ntrue\n"})
    result = site.pooldocs("match", "job")
    assert (result.exit_code, "job:3: error" in result.output, words in result.output) == (1, True, True)
    assert "Did you mean" in result.output


def test_what_the_inventory_lacks_is_not_checked_once_for_each_cause(site):
    job = "#!/bin/bash\n#SBATCH -p gpu -G1\n#SBATCH --time=400-00:00:00\n#SBATCH --qos=gone\n#SBATCH -C x\nhostname\n"
    page = '{{ save("a.sbatch") }}\n{{ save("b.sbatch") }}'
    files = {"snippets/a.sbatch": job, "snippets/b.sbatch": job, "docs/index.md": page}
    site.write({"inventory.yml": inventory_of(A100S, [], scheduler="slurm"), **files})
    found = sorted((finding.line, finding.code) for finding in site.open().findings)
    assert found == [(3, "not-checked"), (4, "not-checked"), (5, "not-checked")]


@pytest.mark.parametrize(("version", "hosts"), [("23.11.4", ["n1"]), ("26.05.1", [])])
def test_two_ways_to_ask_for_cards_exclude_each_other_from_26_05(version, hosts):
    pool = pool_of(A100S, scheduler="slurm", version=version)
    assert answer(pool, "-p gpu", "--gres=gpu:2", "--gpus-per-node=2")[0] == hosts


def test_a_resources_name_is_free_text():
    pool = pool_of(A100S, scheduler="slurm")
    assert answer(pool, "-p gpu", "--gpus=1", "--gres=least-vram:40g") == (["n1"], ["not-checked"])


def test_a_script_with_crlf_is_refused_as_sbatch_does(site):
    job = b"#!/bin/bash\r\n#SBATCH -p gpu -G1\r\nhostname\r\n"
    result = site.write({"inventory.yml": inventory_of(A100S, scheduler="slurm"), "job": job}).pooldocs("match", "job")
    assert (result.exit_code, "can land" in result.output, "DOS line breaks" in result.output) == (1, False, True)


def test_a_job_without_the_pools_lines_is_a_warning():
    pool = pool_of(A100S, scheduler="slurm", job_lines=["--qos=gpu"])
    assert answer(pool, "-p gpu -G1") == (["n1"], ["missing-job-line"])
    assert answer(pool, "-p gpu -G1 -q gpu") == (["n1"], [])


def test_no_fence_names_a_partition_that_members_cannot_use(ruled):
    assert "--partition=gpu " in slurm.fence(ruled, ruled.environments[0], ruled.models["NVIDIA L40S"])


@pytest.mark.parametrize(
    ("options", "hosts", "codes"),
    [
        ("-t 30", ["c1"], []),
        ("-t 1-0", ["c1"], ["not-checked"]),  # it needs the QOS `long`
        ("-t 1-0 -q normal", [], []),
        ("-t 9-0", [], []),
        ("-t 30 -G1", ["g1"], ["not-checked"]),  # it needs another partition
        ("-t 30 -G1 -p cpu", [], []),
        ("-t 30 -G9", [], []),
        ("-t 2:00:00 -G1 -p quick", ["g1"], ["not-checked"]),
        ("-t 30 -G1 -p spare -q long", ["g1"], []),
        ("-t 1-0 -G1 -p spare -q long", [], []),  # it gets the QOS `normal`
    ],
)
def test_a_request_that_the_submit_filter_may_repair_is_no_error(options, hosts, codes):
    nodes = {"c1": {"partitions": ["cpu"]}, "g1": A100S["n1"] | {"partitions": ["quick", "spare"]}}
    partitions = {
        "cpu": {"default": True, "filter_chooses": "qos"},
        "quick": {"max_time": "1:00:00", "filter_chooses": ["partition"]},
        "spare": {"forced_qos": "normal"},
    }
    qos = {"normal": {"default": True, "max_time": "6:00:00"}, "long": {"max_time": "3-00:00:00"}}
    pool = pool_of(nodes, [], scheduler="slurm", partitions=partitions, qos=qos, filter_chooses=["partition"])
    assert answer(pool, options) == (hosts, codes)


@pytest.mark.parametrize(("enforced", "hosts"), [("no", ["n1"]), ("any", ["n1"]), ("all", [])])
def test_a_list_of_partitions_may_have_to_keep_to_the_time_limit_of_each(enforced, hosts):
    nodes = {"n1": {"partitions": ["long", "short"], "cpus": 8}}
    partitions = {"long": {"max_time": "1-00:00:00"}, "short": {"max_time": "1:00:00"}}
    pool = pool_of(nodes, [], scheduler="slurm", partitions=partitions, enforce_part_limits=enforced)
    assert answer(pool, "-p long,short -t 4:00:00") == (hosts, [])
    assert answer(pool, "-p long,short -t 30 -c 4 --hint=nomultithread") == (["n1"], [])
    assert answer(pool, "-p long -t 30 -c 6 --hint=nomultithread") == (["n1"], ["not-checked"])


def test_a_refusal_speaks_only_of_the_partition_that_was_asked_for(site):
    nodes = {"a": host({"name": "Tesla T4", "gres": "t4"}, partitions=["other"])} | A100S
    inventory = inventory_of(nodes, [], scheduler="slurm", partitions={"gpu": {"max_time": "1:00:00"}})
    site.write({"inventory.yml": inventory, "a.md": "`srun -p gpu -G1 -t 90 true`\n\n`srun --gres=gpu:v100:1 true`\n"})
    output = site.pooldocs("check", "a.md").output
    assert ("allows a time of" in output, "not in partition gpu" in output) == (True, False)
    assert "`v100`. Known GPU types: " in output
    pool = pool_of({"a": host({"gres": "a100-40gb"}, {"gres": "mi100"}, {"gres": "a100-80gb"})}, [], scheduler="slurm")
    (match,) = slurm.match("srun --gres=gpu:a100:1 true", "job", pool)
    assert "Did you mean `a100-40gb` or `a100-80gb`?" in match.findings[0].message


def test_a_note_says_that_modules_are_not_checked_without_a_list(site):
    site.write({"inventory.yml": RULED, "a.md": "`module load gcc/9`\n", "b.md": "# B\n"})
    assert ["no list of modules" in site.pooldocs("check", name).output for name in ("a.md", "b.md")] == [True, False]
