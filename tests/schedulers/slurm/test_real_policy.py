"""A cluster's rules, held to a real Slurm with accounting."""

import random
import shlex

import pytest

from pooldocs.run.rehearsal import Rehearsal
from pooldocs.schedulers.slurm import SCHEDULER as slurm
from support import wait_until
from syncing import NO_NODES, write

pytestmark = pytest.mark.daemons

CHOICES = [
    ["", "-p gpu", "-p gpu", "-p gpu", "-p short", "-p admin"],
    ["", "--gres=gpu:1", "--gres=gpu:3", "--gres=gpu:4", "-G t4:2", "-N2 --gres=gpu:2"],
    ["", "", "-t 120", "-t 2:00:01", "-t 2-0", "-t 3-0", "-t 400-00:00:00"],
    ["", "", "", "--qos=long", "--qos=LONG", "--qos=gone"],
    [
        "",
        "",
        "",
        "-C ada",
        "-C 'ada|turing'",
        "-C 'ada&amd'",
        "-C 'turing|ada&intel'",
        "-C ADA",
        "-C '(ada|amd),intel'",
    ],
]


@pytest.fixture(scope="module")
def real(stage, ruled):
    with Rehearsal(stage, ruled) as rehearsal:
        yield rehearsal


def answer(real, options):
    script = shlex.quote(f"#!/bin/sh\n#SBATCH {options}\ntrue\n")
    return real.call(f"printf %s {script} | sbatch --test-only 2>&1 || true")


def test_the_matcher_agrees_with_sbatch(real, ruled):
    chance, answers = random.Random(0), []
    for options in (" ".join(map(chance.choice, CHOICES)) for _ in range(200)):
        (match,) = slurm.match(f"#!/bin/sh\n#SBATCH {options}\ntrue\n", "job", ruled)
        lands = bool(match.hosts) and not any(finding.severity == "error" for finding in match.findings)
        assert lands == ("to start at" in answer(real, f"-A our-lab {options}")), options
        answers.append(lands)
    assert min(answers.count(True), answers.count(False)) > 25


@pytest.mark.parametrize("options", ["", "-A other"])
def test_a_job_needs_the_members_account(real, options):
    assert "account" in answer(real, options) and "to start at" not in answer(real, options)


def test_sacct_knows_a_finished_job(real):
    job = real.call("sbatch --wait --parsable -A our-lab --qos=long -p gpu -G1 -o /dev/null --wrap=true").strip()
    ask = f"sacct -XnP -j {job} -o State,Account,QOS"
    assert wait_until(lambda: real.call(ask).strip() == "COMPLETED|our-lab|long")


@pytest.mark.parametrize(
    "command",
    [
        "scontrol show nodes; scontrol --all show partitions",
        "scontrol --oneliner show nodes; scontrol --all --oneliner show partitions",
        "sinfo --all --format='%N|%P|%l|%c|%m|%f|%G|%g|%r'",
        "sinfo --all --Node --Format=NodeList,Partition,Time,Features,Gres:40,Groups,Root",
    ],
)
def test_sync_reads_the_rules_back(real, ruled, site, command):
    site.write({"inventory.yml": NO_NODES})
    pool = write(site, real.call(command))
    for each in (partition for partition in ruled.partitions if partition.members):
        read = pool.partitions[each.name]
        assert (read.default, read.members, read.max_time) == (each.default, each.members, each.max_time)
    for each in ruled.hosts:
        read = pool.hosts[each.name]
        assert (set(read.partitions), set(read.features)) == (set(each.partitions), set(each.features))
        assert [card.name for card in read.cards] == [card.name for card in each.cards]


def test_slurms_json_tells_what_its_text_does(real, site):
    def read(*commands):
        site.write({"inventory.yml": NO_NODES})
        pool = [write(site, real.call(command)) for command in commands][-1]
        hosts = {h.name: (set(h.partitions), set(h.features), h.cpus, h.memory, len(h.cards)) for h in pool.hosts}
        return hosts, {partition.name: partition.max_time for partition in pool.partitions}

    text = read("scontrol show nodes", "scontrol --all show partitions")
    assert read("scontrol --json show nodes", "scontrol --all --json show partitions") == text
    assert read("sinfo --all --json") == text


def test_sync_reads_the_limit_on_cards(real, site):
    site.write({"inventory.yml": NO_NODES})
    pool = write(site, real.call("scontrol show nodes; scontrol show partitions; sacctmgr -P show qos"))
    assert (pool.partitions["gpu"].max_gpus, "long" in pool.qos) == (3, True)
