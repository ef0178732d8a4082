"""Walks on a real scheduler that must fail, and their near twins that must pass."""

import pytest

from pooldocs.run import take_walks
from pooldocs.run.rehearsal import Rehearsal
from support import host, inventory_of

pytestmark = pytest.mark.daemons

HOSTS = {"a": host("T4", divide=2)}
SUBMIT = "condor_submit executable=/bin/true should_transfer_files=YES {} -queue 1 </dev/null\n"
TWO_SHARES = """\
echo 'import torch; print("cards:", torch.cuda.device_count())' >count.py
condor_submit executable=/envs/0/bin/python transfer_executable=false arguments=count.py should_transfer_files=YES \\
    transfer_input_files=count.py request_gpus=2 request_memory=1GB output=out log=log -queue 1 </dev/null
condor_wait log
cat out
"""
SNIPPETS = {
    "held.sh": SUBMIT.format("hold=true"),
    "soon-held.sh": SUBMIT.format("transfer_input_files=absent.txt"),
    "unmatched.sh": SUBMIT.format("requirements=TARGET.Nowhere"),
    "fine.sh": SUBMIT.format(""),
    "tidy.sh": 'condor_rm -constraint "PooldocsWalk == \\"$PWD\\""\n',
    "quick.sh": "echo done\n",
    "leaves.sh": "exit 0\nfalse\n",
    "two-shares.sh": TWO_SHARES,
    **{f"{name}.sh": f"/envs/0/bin/python -c 'import {name}'\n" for name in ("yaml", "click", "numpy,sympy,pip")},
}
CASES = [
    (['run("held.sh")'], "held.sh failed: job "),
    (['run("held.sh")', 'run("tidy.sh")'], "held.sh failed: job "),
    (['run("soon-held.sh")'], "is held: Transfer input files failure"),
    (['run("soon-held.sh")', 'save("quick.sh")', 'run("tidy.sh", untested="no")'], "is held"),
    (['run("unmatched.sh")'], "can match nothing"),
    (['run("held.sh", stuck=true)', 'run("held.sh")'], "is held"),
    (['run("leaves.sh")'], "left before its last line"),
    (['run("yaml.sh")'], "yaml.sh failed"),
    (['run("click.sh")'], "click.sh failed"),
    (['run("two-shares.sh", expect="cards: 0")'], ""),
    (['run("numpy,sympy,pip.sh")'], ""),
    (['run("fine.sh")'], ""),
    (['run("held.sh", stuck=true)', 'run("quick.sh")'], ""),
    (['trouble("Held.", look_for="submitted", fix="No.", provoke="held.sh")', 'run("quick.sh")'], ""),
]


def outcomes(site, stage, inventory, snippets, cases):
    """Each case is a page, and all are walked on one pool."""
    site.write({"inventory.yml": inventory} | {f"snippets/{name}": text.encode() for name, text in snippets.items()})
    for number, (calls, _) in enumerate(cases):
        site.write({f"docs/{number:02}.md": "".join(f"{{{{ {call} }}}}\n\n" for call in calls)})
    walks = site.open().walks
    with Rehearsal(stage, walks[0].pool, walks) as pool:
        results = take_walks(walks, pool, at_once=len(walks))
    found = []
    for (calls, why), result in zip(cases, results, strict=True):
        as_expected = result.outcome == ("failed" if why else "passed") and why in result.problem
        found.append((calls, why if as_expected else f"{result.outcome}: {result.finding}"))
    return found


def test_on_htcondor(site, stage):
    assert outcomes(site, stage, inventory_of(HOSTS), SNIPPETS, CASES) == CASES


def test_on_slurm_with_mig_instances(site, stage):
    cards = [{"name": "A30 MIG 2g.12gb", "gres": "2g.12gb", "count": 2}, {"name": "T4", "gres": "t4"}]
    name = "/envs/0/bin/python -c 'import torch; print(torch.cuda.get_device_name())'"
    snippets = {
        "held.sh": "sbatch --hold --wrap=true\n",
        "fine.sh": "sbatch --mem=100 --wrap=true\n",
        "instance.sh": "srun --mem=1G --gres=gpu:2g.12gb:1 printenv CUDA_VISIBLE_DEVICES\n",
        "card.sh": f"srun --mem=1G --gres=gpu:t4:1 {name}\n",
    }
    cases = [
        (['run("held.sh")'], "is held"),
        (['run("fine.sh")'], ""),
        (['run("instance.sh", expect="MIG-")'], ""),
        (['run("card.sh", expect="Tesla T4")'], ""),
    ]
    assert outcomes(site, stage, inventory_of({"a": host(*cards)}, scheduler="slurm"), snippets, cases) == cases


def test_a_queue_that_cannot_be_seen_at_the_end_is_no_pass(site, stage):
    site.write({"docs/index.md": '{{ run("a.sh") }}', "snippets/a.sh": "ln -s /bin/false /usr/local/bin/condor_q\n"})
    (walk,) = site.write({"inventory.yml": inventory_of({"a": {}})}).open().walks
    with Rehearsal(stage, walk.pool) as pool:
        (result,) = take_walks([walk], pool, at_once=1)
    assert (result.outcome, "does not answer" in result.problem) == ("not run", True)


def test_part_2_on_mig_instances(site, stage):
    cards = host({"name": "NVIDIA A100-SXM4-40GB MIG 1g.5gb", "count": 7})
    opened = site.with_series(inventory_of({"a": cards})).open()
    (walk,) = (walk for walk in opened.walks if walk.uri == "gpu-job.md")
    with Rehearsal(stage, walk.pool, [walk]) as pool:
        pool.scope = "steps"
        (result,) = take_walks([walk], pool, at_once=1)
    assert (result.outcome, result.facts.model) == ("passed", "NVIDIA A100-SXM4-40GB MIG 1g.5gb"), result.finding
    assert "Seven instances" in opened.publish().markdown["pool.md"]
