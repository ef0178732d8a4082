"""Holds the offline matcher and the fences to real HTCondor."""

import random
import shlex

import classad2
import pytest

from pooldocs.run.rehearsal import Rehearsal
from pooldocs.schedulers.htcondor import SCHEDULER as htcondor
from support import host, pool_of

pytestmark = pytest.mark.daemons

FLAKY = {"name": "RTX 5090", "uuid": "GPU-aaaaaaaa-1111-4aaa-8bbb-000000000001", "exclude": "flaky"}
# As they report it. Of a nominal size, the matcher takes less to be there than a simulated card has.
GTX, T4 = {"name": "GTX 1080", "memory": "8119 MiB"}, {"name": "T4", "memory": "14917 MiB"}
SIZE = {"cpus": 8, "memory": "32 GiB"}
POOL = pool_of(
    {
        "pascal": host(GTX, T4, driver="560.35.03", divide=2, **SIZE),
        "blackwell": host(FLAKY, "RTX 5090", T4, cpus=16, memory="64 GiB"),
        "turing": host("TITAN RTX", repeat=3, **SIZE),
        "plain": SIZE,
    },
    ["2.14.1+cu130", "2.14.1+cu126"],
)
CHOICES = {
    "request_gpus": ["1", "1", "1", "2", "3"],
    "request_cpus": [None, "4", "12"],
    "request_memory": [None, "2048", "2 GB", "40G", "1.5gb", "4GiB"],
    "gpus_minimum_capability": [None, None, "6.1", "7", "12.0"],
    "gpus_maximum_capability": [None, None, "7.5", "9.9"],
    "gpus_minimum_memory": [None, None, "4096", "8GB", "16 GB", "30000M"],
    "gpus_minimum_runtime": [None, None, "12.6", "12.8", "13"],
    "requirements": [None, None, "GPUs_Capability > 7", 'Machine != "pascal.pool.example"', "TARGET.TotalGPUs >= 4"],
    "require_gpus": [
        *(None, None, 'DeviceName == "tesla t4"', 'DeviceName == "TITAN RTX"', "Capability < 7 || Capability > 8"),
        *("DeviceMemoryMb >= 8192", "GlobalMemoryMb > 8000", "DriverVersion >= 13", 'NvidiaDriver == "560.35.03"'),
        *(htcondor.fence(POOL, env, None) for env in POOL.environments),
    ],
}


@pytest.fixture(scope="module")
def pool(stage):
    with Rehearsal(stage, POOL) as rehearsal:
        yield rehearsal


def real_answer(job, slots):
    cards = set()
    for slot in slots:
        if slot.matches(job):
            for card in (slot.eval(name) for name in slot if name.startswith("GPUs_GPU_")):
                probe = classad2.ClassAd({**job, **card})
                if "RequireGPUs" not in job or probe.eval("RequireGPUs") is True:
                    cards.add((slot["Machine"].partition(".")[0], card["DeviceName"]))
    return cards


def test_generated_requests_get_the_cards_that_condor_submit_would(pool):
    slots = list(classad2.parseAds(pool.call("condor_status -long"), classad2.ParserType.Old))
    chance, answers = random.Random(7), set()
    for _ in range(150):
        commands = {name: chance.choice(values) for name, values in CHOICES.items()}
        text = "executable = /bin/true\n" + "".join(f"{k} = {v}\n" for k, v in commands.items() if v) + "queue\n"
        printed = pool.call(f"printf %s {shlex.quote(text)} >job.sub; condor_submit -dry-run - job.sub 2>&1 || true")
        (ours,) = htcondor.match(text, "job.sub", POOL)
        assert ("ERROR" in printed) == any(f.code == "bad-request" for f in ours.findings), text + printed
        if "ERROR" not in printed:
            job = classad2.parseOne(
                "\n".join(line for line in printed.splitlines() if "=" in line), classad2.ParserType.Old
            )
            theirs = real_answer(job, slots)
            assert {(gpu.host, gpu.name) for gpu in ours.gpus} == theirs, text
            answers.add(frozenset(theirs))
    assert len(answers) > 6


def test_each_job_lands_on_a_card_where_its_environment_runs(pool):
    pool.call("""printf '#!/bin/sh\\necho $(hostname) $(nvidia-smi -i $CUDA_VISIBLE_DEVICES --query-gpu=index,name \
        --format=csv,noheader)\\nsleep 3\\n' >where.sh; chmod +x where.sh""")
    landed = []
    for env, jobs in zip(POOL.environments, (7, 10), strict=True):
        text = f"executable = where.sh\noutput = {env}.$(Process)\nlog = {env}-log\n"
        text += f"{htcondor.request_lines(POOL, env, None)}queue {jobs}\n"
        pool.call(f"printf %s {shlex.quote(text)} | condor_submit")
    for env in POOL.environments:
        landed.append(set(pool.on(pool.login, f"condor_wait {env}-log >/dev/null; cat {env}.*").splitlines()))
    shared = {"blackwell 2, Tesla T4", "turing 0, NVIDIA TITAN RTX"}
    assert landed[0] - shared == {"blackwell 1, NVIDIA GeForce RTX 5090"}
    assert landed[1] - shared == {"pascal 0, NVIDIA GeForce GTX 1080", "pascal 1, Tesla T4"}
