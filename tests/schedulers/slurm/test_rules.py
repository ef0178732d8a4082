"""Requests against the rules of partitions, QOS and a submit filter, and the requests that are chosen under them."""

import pytest

from pooldocs.schedulers import NoRoom
from pooldocs.schedulers.requests import demand_of
from pooldocs.schedulers.slurm import SCHEDULER as slurm
from pooldocs.schedulers.slurm.gpu_constraints import options_for_host
from support import host, pool_of

L40S = {"name": "L40S", "gres": "l40s", "count": 4}
QOS = {"normal": {}, "day": {"max_time": "1 day"}, "chem": {"members": False}}


def cluster(gpu=None, other=None, **keys):
    """Two nodes in the partition `gpu`, and also in `a` if that has rules. `a` comes first in the inventory."""
    partitions = ({"a": other} if other is not None else {}) | {"gpu": {"max_time": "7 days", **(gpu or {})}}
    nodes = {"g[1-2]": host(L40S, partitions=list(partitions), cpus=16, memory="64 GiB")}
    return pool_of(nodes, scheduler="slurm", partitions=partitions, **keys)


def verdict(pool, options):
    (match,) = slurm.match(f"#!/bin/sh\n#SBATCH -p gpu {options}\ntrue\n", "job", pool)
    if not match.hosts:
        return "no: " + " ".join([*match.refused, *(finding.message for finding in match.findings)])
    return " ".join(finding.code for finding in match.findings) or "yes"


@pytest.mark.parametrize(
    ("rules", "fits", "past", "words"),
    [
        ({"max_gpus": 0}, "", "-G1", "allows no GPUs"),
        ({"max_gpus": {"l40s": 1}}, "-G l40s:1", "--gres=gpu:l40s:2", "allows one l40s GPU"),
        ({"max_gpus": {"L40S": 1}}, "-G l40s:1", "--gres=gpu:l40s:2", "allows one L40S GPU"),
        ({"max_gpus": {"l40s": 4, "Total": 3}}, "-G l40s:3", "-N2 --gres=gpu:l40s:2", "allows three GPUs"),
        ({"max_gpus_per_node": 1}, "-N2 --gres=gpu:1", "--gres=gpu:2", "one GPU on a node"),
        ({"min_gpus": 1}, "-G1", "", "at least one GPU"),
        ({"max_nodes": 1}, "-N 1-2", "-N2", "allows one node"),
        ({"max_nodes": 1}, "-n16", "-n17", "room for 17 tasks on one node"),
        ({"min_nodes": 2}, "-N2", "-N1", "at least two nodes"),
        ({"max_cpus": 8}, "-N2 -c4", "-N2 -c5", "allows eight CPUs"),
        ({"max_cpus_per_node": 4}, "-n8", "-n9", "room for nine tasks"),
        ({"min_cpus": 4}, "-c4", "-c3", "at least four CPUs"),
        ({"max_memory": "16000 MiB"}, "--mem=16000", "--mem=16G", "of RAM on a node"),
        ({"max_memory": "16000 MiB"}, "-c4 --mem-per-cpu=4000", "--gres=gpu:2 --mem-per-gpu=8001", "of RAM on a node"),
        ({"max_job_memory": "8 GiB"}, "--mem=8G", "-N2 --mem=5G", "allows 8 GiB of RAM"),
        ({"max_memory_per_cpu": "1 GiB"}, "--mem=16G", "--mem=17G", "has only 16 CPUs, and the job asks for 17"),
        ({"min_cpus_per_gpu": 4}, "--gres=gpu:2 -c8", "--gres=gpu:2 -c7", "at least four CPUs for each GPU"),
        ({"max_cpus_per_gpu": 4}, "-c9", "--gres=gpu:2 -c9", "allows four CPUs for each GPU"),
        ({"default_memory_per_gpu": "20 GiB"}, "--gres=gpu:4 --mem-per-gpu=1G", "--gres=gpu:4", "by default gets"),
        ({"default_memory_per_cpu": "5 GiB"}, "-c13 --mem=1G", "-c13", "by default gets 65 GiB"),
        ({"default_memory_per_cpu": "1 GiB", "max_memory": "4 GiB"}, "-c4", "-c5", "4 GiB of RAM on a node"),
        ({"default_memory": "5 GiB", "max_job_memory": "8 GiB"}, "", "-N2", "allows 8 GiB of RAM"),
        ({"max_jobs": 2}, "--array=1,5", "--array=1-3", "two jobs in the queue"),
    ],
)
@pytest.mark.parametrize("owner", ["partition", "QOS"])
def test_each_limit_holds_in_a_partition_and_in_a_qos(owner, rules, fits, past, words):
    pool = cluster(rules) if owner == "partition" else cluster(qos={"normal": rules})
    assert verdict(pool, fits) == "yes"
    assert verdict(pool, past).startswith("no: ") and words in verdict(pool, past)


@pytest.mark.parametrize(
    ("rules", "options", "expected"),
    [
        ({"qos": ["day"]}, "", "does not admit the default QOS, normal. It takes `--qos=day`"),
        ({"qos": ["day"]}, "-q DAY -t 1-0", "yes"),
        ({"qos": ["day"]}, "-q day -t 2-0", "QOS day allows a time of 1-00:00:00"),
        ({"qos": ["day"], "default_qos": "day"}, "", "yes"),
        ({"qos": "ALL"}, "", "yes"),
        ({"qos": ["gone", "day"]}, "", "It takes `--qos=day`"),
        ({"denied_qos": ["day"]}, "-q day", "does not admit QOS day"),
        ({}, "-q chem", "ordinary users do not have QOS chem"),
        ({"with_qos": {"day": {"max_time": "9 days"}}}, "-q day -t 8-0", "yes"),
        ({"with_qos": {"day": {"max_time": "9 days"}}}, "-t 8-0", "partition gpu allows a time of 7-00:00:00"),
        ({"state": "drain"}, "", "is drained"),
        ({"required_options": ["--gres"]}, "", "refuses a job without `--gres`"),
        ({"required_options": ["--gres"]}, "-G1", "yes"),
        ({"only": "interactive"}, "", "takes only interactive jobs"),
        ({"only": "batch"}, "", "yes"),
        ({"min_nodes": 2}, "", "not-checked"),
        ({"default_memory_per_gpu": "20 GiB"}, "--gres=gpu:4 --mem=1G", "not-checked"),
        ({"state": "down"}, "", "is down"),
        ({"needs_reservation": True}, "", "only jobs with a reservation"),
        ({"needs_reservation": True}, "--reservation=course", "not-checked"),
        ({"accounts": ["physics"]}, "-A chem", "does not admit the account `chem`"),
        ({"denied_accounts": ["lab"]}, "-A LAB", "does not admit the account `LAB`"),
        ({"accounts": ["physics"], "job_lines": ["--account=physics"]}, "", "needs `--account=physics`"),
        ({"accounts": ["physics"], "job_lines": ["--account=physics"]}, "-A physics", "yes"),
        ({"denied_accounts": ["lab"]}, "", "not-checked"),
        ({"job_lines": ["--nodes=1"]}, "", "missing-job-line"),
        ({"unchecked_rules": ["MaxTRESMins=gres/gpu=600"]}, "-G1", "not-checked"),
        ({"unchecked_rules": ["MaxTRESMins=gres/gpu=600"]}, "", "yes"),
        ({"unchecked_rules": ["MaxCPUsPerSocket=2"]}, "", "not-checked"),
    ],
)
def test_who_may_use_a_partition(rules, options, expected):
    answer = verdict(cluster(rules, qos=QOS), options)
    assert answer == expected or (answer.startswith("no: ") and " " in expected and expected in answer)


def test_an_unknown_default_qos_is_never_a_yes():
    pool = cluster({"qos": ["day", "week"]}, qos={"day": {"max_time": "1 day"}, "week": {"max_time": "5 days"}})
    assert [verdict(pool, each)[:3] for each in ("", "-q day", "-t 6-0")] == ["not", "yes", "no:"]


@pytest.mark.parametrize(
    ("keys", "good", "bad"),
    [
        ({"required_options": ["--time"]}, "-t5", ""),
        ({"required_options": "mem"}, "--mem-per-cpu=1G", ""),
        ({"refused_options": {"--exclusive": "Whole nodes need a ticket"}}, "", "--exclus"),
        ({"gpu_type": "required"}, "-G l40s:1", "-G1"),
        ({"max_array_size": 10}, "-a 0-9", "-a 10"),
    ],
)
def test_the_submit_filter(keys, good, bad):
    assert verdict(cluster(**keys), good) == "yes"
    assert verdict(cluster(**keys), bad).startswith("no: Pool lab refuses")


def test_a_whole_script_in_a_page_goes_to_the_default_partition():
    pool = cluster(other={"default": True, "max_time": "10 minutes"})
    texts = ["#SBATCH -t 120", "#!/bin/sh\n#SBATCH -t 120\ntrue"]
    assert [bool(slurm.match_example(text, "page", 1, pool)[0].hosts) for text in texts] == [True, False]


def test_a_fragment_in_a_page_may_leave_options_out_and_a_command_may_not():
    pool = cluster({"qos": ["day"]}, qos=QOS, required_options=["--time"])
    texts = ["#SBATCH -p gpu\n#SBATCH -G1", "srun ./step", "srun -p gpu -G1 --pty bash", "srun -p gpu -q day -t5 true"]
    assert [bool(slurm.match_example(text, "page", 1, pool)[0].hosts) for text in texts] == [True, True, False, True]


def chosen(pool, **asked):
    options = slurm.fence(pool, None, None, demand_of(**asked))
    (match,) = slurm.match(f"srun {options} true", "job", pool)
    assert match.gpus and not match.findings
    return options.replace(" --gres=gpu:l40s:1", "")


@pytest.mark.parametrize(
    "other",
    [
        {"qos": ["day"]},
        {"accounts": ["smith"]},
        {"groups": ["smith"]},
        {"hidden": True},
        {"denied_accounts": ["lab"]},
        {"state": "drain"},
        {"needs_reservation": True},
        {"default": True, "max_gpus": 0},
        {"default": True, "max_time": "30 minutes"},
        {"max_gpus": {"l40s": 0}},
        {"min_nodes": 2},
    ],
)
def test_the_partition_that_fits_and_is_open_to_most_users_is_chosen(other):
    assert chosen(cluster(other=other, qos=QOS), time=[10, 60]) == "--partition=gpu --time=60"


def test_an_interactive_job_goes_where_the_filter_lets_it():
    pool = cluster({"only": "batch"}, other={"max_time": "1 hour"})
    assert chosen(pool, time=5, interactive=True) == "--partition=a --time=5"
    assert slurm.fence(pool, None, None, demand_of(time=5)).startswith("--partition=gpu ")
    assert not slurm.match("srun -p gpu true", "job", pool)[0].hosts


def test_an_account_is_known_to_work_only_where_the_inventory_names_it():
    pool = cluster(qos={"normal": {}, "paid": {"job_lines": ["--account=grant"]}})
    assert [verdict(pool, f"-A grant -q {qos}") for qos in ("paid", "normal")] == ["yes", "not-checked"]


def test_a_recommendation_holds_wherever_the_job_fits_it():
    pool = cluster(other={"qos": ["day"], "max_gpus": 1}, qos=QOS, recommend={"partition": "a"})
    assert chosen(pool, time=5) == "--partition=a --qos=day --time=5"
    assert chosen(pool, cards=2, time=5).startswith("--partition=gpu --nodes=1")


@pytest.mark.parametrize(
    ("rules", "keys", "options"),
    [
        ({"max_time": "20 minutes", "max_memory": "1500 MiB"}, {}, "--mem=1500M --time=20"),
        ({"max_memory_per_cpu": "1 GiB"}, {}, "--cpus-per-task=3 --mem=3G --time=60"),
        ({"min_cpus_per_gpu": 4}, {}, "--cpus-per-task=4 --mem=3G --time=60"),
        ({"default_memory_per_gpu": "100 GiB"}, {}, "--mem-per-gpu=3G --time=60"),
        ({"min_cpus": 4, "min_job_memory": "8 GiB"}, {}, "--cpus-per-task=4 --mem=8G --time=60"),
        ({"job_lines": ["-t 30"]}, {"job_lines": ["--time=15", "--mem-per-cpu=2G"]}, "--mem-per-cpu=2G -t 30"),
        ({}, {"job_lines": ["--output=all.log"]}, "--mem=3G --time=60"),
        ({}, {"required_options": ["--nodes", "--ntasks"]}, "--nodes=1 --ntasks=1 --mem=3G --time=60"),
        ({}, {"refused_options": ["--mem"]}, "--mem-per-cpu=3G --time=60"),
    ],
)
def test_a_job_is_fitted_to_the_rules(rules, keys, options):
    assert chosen(cluster(rules, **keys), ram=["1G", "3G"], time=[10, 60]) == f"--partition=gpu {options}"


@pytest.mark.parametrize(
    ("rules", "asked", "reason"),
    [
        ({"max_time": "5 minutes"}, {"time": [10, 60]}, "allows a time of 00:05:00"),
        ({"job_lines": ["--nodes=1"]}, {"nodes": 2}, "must have `--nodes=1`"),
        ({"job_lines": ["--ntasks=1"]}, {"nodes": 2, "time": 5}, "must have `--ntasks=1`"),
        ({"job_lines": ["--mem=500M"]}, {"ram": "1G"}, "must have `--mem=500M`"),
        ({"max_jobs": 1}, {"jobs": 3}, "one job in the queue"),
        ({}, {"ram": "100G"}, "has only 64 GiB of memory"),
    ],
)
def test_where_nothing_fits_the_reason_is_given(rules, asked, reason):
    with pytest.raises(NoRoom, match=reason):
        slurm.fence(cluster(rules), None, None, demand_of(**asked))


def test_a_job_for_one_node_follows_that_nodes_rules():
    pool = cluster({"qos": ["day"], "min_gpus": 1}, qos=QOS)
    assert options_for_host(pool, pool.hosts[0]) is None
    expected = "--partition=gpu --qos=day --gres=gpu:l40s:1 --mem=512M --time=10"
    assert options_for_host(pool, pool.hosts[0], "l40s", 1) == expected.split()
    assert "--qos=day --gres=gpu:1" in slurm.as_job("true", [], pool, pool.hosts[0], None)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"required_options": ["--comment"]}, "cannot tell which value"),
        ({"required_options": ["--tiem"]}, "Did you mean `time`"),
        ({"required_options": ["--time"], "refused_options": ["--time"]}, "both required and refused"),
        ({"recommend": {"partition": "gpus"}}, "Did you mean `gpu`"),
        ({"gpu": {"members": False}}, "No partition of pool lab is open"),
        ({"gpu": {"qos": ["chem"]}, "qos": QOS}, "admits no QOS that they have"),
        ({"gpu": {"job_lines": ["--gres=gpu:1"]}}, "cannot be a job line"),
    ],
)
def test_rules_that_cannot_be_meant_are_reported(keys, words):
    (finding,) = slurm.check_pool(cluster(**keys))
    assert words in finding.explanation
