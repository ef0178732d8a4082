"""The matcher, the fences and the queue, held to a real Slurm."""

import random
import shlex

import pytest

from pooldocs.pool import compat
from pooldocs.run.rehearsal import Rehearsal
from pooldocs.schedulers.slurm import SCHEDULER as slurm
from support import wait_until

pytestmark = pytest.mark.daemons

SPELLINGS = """\
--gres=gpu | --gres=gpu:0 | --gres=gpu:titan | --gres=gpu:TITAN:1 | --gres=GPU:1 | --gres=gpus:1 | --gres=gres/gpu:1
--gres=gpu=1 | --gres=none | --gres=gpu: | --gres=gpu:1:titan | --gres=gpu:t4:1,gpu:gtx1080:1 | --gres=gpu:5
--gres=gpu:t4:1,gpu:titan:1 | --gres=gpu:1,gpu:t4:1 | --gres=gpu:-1 | --gres=gpu:1.5 | --gres=1 | --gres gpu:1
--gre=gpu:1 | --gres = gpu:1 | --gpu=1 | -G 2 | -G2 | --gpus=titan | --gpus=gpu:1 | --gpus=titan:6 | --gpus=titan:7
--gpus-per-task=1 | --gpus-per-task=1 -N1 | --gres=gpu:1 --gpus-per-node=2 | --gres=gpu:2 -G1 | --gres=gpu:2 -G3
--mem=2GB | --mem=2g | --mem=2GiB | --mem=2.5G | --mem=0 | --mem=2 G | --mem=64G | --mem=65G | --mem=500K
--mem=2G --mem-per-cpu=1G | --mem-per-gpu=1G | --mem-per-gpu=17G --gres=gpu:4 | --mem-per-gpu=16G --gres=gpu:4
--cpus-per-gpu=2 | --cpus-per-gpu=5 --gres=gpu:4 | -c2 --cpus-per-gpu=2 -G1 | -c0 | -c16 | -c17 | -n0 | --mincpus=17
-N2-1 | -N1,2 | -N4 | -N4 -n1 | -t 1-0 | -t 1h | -t 1:2:3:4 | -t UNLIMITED | -a 1-3 | -a 3-1 | -a 0-9:2%2 | -a x
-u | --hold=1 | -x n[01-02] | -x n[1-2] | -x N01 | -w n01 -x n01 | -w n[02-01] | -w cpu | -w n01,n02 -N1
-p gpu,nope | -p GPU | -p=gpu | -J 'a b' | -J a b | -J 'a | -J a #b c | -Hp gpu | --tasks-per-node=2"""
CHOICES = [
    ["-p gpu", "-p short", "-p old", "-p gpu,old", "-p short,old"],
    ["", "--gres=gpu:1", "--gres=gpu:3", "--gres=gpu:titan:2", "-G1", "-G4", "-G titan:5", "--gpus-per-task=1"],
    ["", "", "-N1", "-N2", "-N1-2", "-N3"],
    ["", "", "", "-n1", "-n2", "-n5", "-n20"],
    ["", "", "", "", "", "--ntasks-per-node=2"],
    ["", "", "-c4", "-c12"],
    ["", "", "", "--mem=20G", "--mem-per-cpu=3G"],
    ["", "", "", "", "", "-w n01", "-w n02,mixed", "-x n02"],
]


@pytest.fixture(scope="module")
def real(stage, cluster):
    with Rehearsal(stage, cluster) as rehearsal:
        yield rehearsal


def script(options):
    return f"#!/bin/sh\n#SBATCH {options}\ntrue\n"


def accepted(real, options):
    return "to start at" in real.call(f"printf %s {shlex.quote(script(options))} | sbatch --test-only || true")


def test_each_spelling_is_accepted_or_refused_as_sbatch_does(real, cluster):
    requests = [f"-p gpu {options}" for line in SPELLINGS.split("\n") for options in line.split(" | ")]
    ours = {options: bool(slurm.match(script(options), "job", cluster)[0].hosts) for options in requests}
    assert ours == {options: accepted(real, options) for options in requests}


def test_combinations_agree_with_sbatch_unless_the_matcher_says_that_it_cannot_tell(real, cluster):
    chance, answers = random.Random(0), []
    for options in (" ".join(map(chance.choice, CHOICES)) for _ in range(250)):
        (match,) = slurm.match(script(options), "job", cluster)
        if not any(finding.code == "not-checked" for finding in match.findings):
            assert bool(match.hosts) == accepted(real, options), options
            answers.append(bool(match.hosts))
    assert min(answers.count(True), answers.count(False)) > 35


@pytest.mark.parametrize(
    "options", ["-p gpu -G1", "-p gpu,old --gres=gpu:3", "-p short,old -c8", "-p gpu --gres=gpu:titan:1 --mem=17G"]
)
def test_it_names_the_nodes_that_sbatch_accepts(real, cluster, options):
    theirs = [host.name for host in cluster.hosts if accepted(real, f"{options} -w {host.name}")]
    assert slurm.match(script(options), "job", cluster)[0].hosts == theirs


def test_each_fence_gets_its_model_on_the_nodes_where_it_runs_and_nowhere_else(real, cluster):
    ask = "bash -c 'nvidia-smi --id=$CUDA_VISIBLE_DEVICES --query-gpu=name --format=csv,noheader'"
    for env, model in [(env, each) for each in cluster.models for env in compat.environments_for(cluster, each)]:
        fence, fit = slurm.fence(cluster, env, model), {h for kind in compat.kinds_for(env, model) for h in kind.hosts}
        assert {host.name for host in cluster.hosts if accepted(real, f"{fence} -w {host.name}")} == fit
        assert real.call(f"srun --quiet {fence} {ask}").strip() == model.name


def test_a_worker_step_runs_there_and_ends_with_its_status(real, cluster):
    fence = slurm.fence(cluster, None, cluster.models["Tesla T4"])
    step = slurm.as_job(
        "hostname\necho card $CUDA_VISIBLE_DEVICES\n(exit 7) | cat\necho on", [], cluster, cluster.hosts[2], fence
    )
    output = real.call(f"{step} || echo status $?")
    assert all(words in output for words in ("mixed\n", "card 2\n", "status 7"))
    assert "on\n" not in output


def test_a_walks_jobs_are_followed_and_removed_and_no_others(real):
    walk, neighbour = "/home/member/it's a|walk", "/home/member/it's a|walk-2"
    submit = "sbatch --output=/dev/null --wrap='sleep 600' --parsable --chdir"
    ours, theirs = shlex.quote(f"{walk}/below"), shlex.quote(neighbour)
    real.call(f"mkdir -p {ours} {theirs}; {submit} {ours}; {submit} {ours} --hold; {submit} {theirs} --hold")
    real.call(f"{submit} {ours} --array=1-2 --begin=tomorrow; export SQUEUE_STATES=FAILED SCANCEL_PARTITION=old")

    def queued(folder):
        return [job for job in slurm.follow(real.call, folder) if job.is_queued]

    states = ["held", "idle", "idle", "running"]
    assert wait_until(lambda: sorted(job.state for job in queued(walk)) == states)
    slurm.remove(real.call, walk)
    assert [(job.folder, job.reason) for job in queued("/home")] == [(neighbour, "JobHeldUser")]
