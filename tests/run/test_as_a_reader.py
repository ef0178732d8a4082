"""On real daemons: hidden waiting, hidden checks, the user's own computer, storage areas and login lines."""

import pytest

from pooldocs.run import take_walks
from pooldocs.run.rehearsal import Rehearsal
from support import inventory_of

pytestmark = pytest.mark.daemons

STORAGE = {
    "scratch": {"path": "/scratch/$USER", "work": True},
    "data": {"path": "$DATA"},
    "local": {"path": "$TMPDIR", "per_job": True},
}
FACTS = {"login": "login.example", "transfer": "dtn.example", "login_lines": ["module load site"], "storage": STORAGE}
SUBMIT = {
    "slurm": "sbatch --mem=10 --output=out job.sh\n",
    "htcondor": "condor_submit executable=job.sh output=out stream_output=true should_transfer_files=YES "
    "request_memory=10 -queue 1 </dev/null\n",
}
SNIPPETS = {
    "begin.sh": 'module load site\ncd "/scratch/$USER"\nmkdir page\ncd page\npwd\n',
    "slow.sh": '#!/bin/bash\nsleep 3\necho "first"\nsleep 4\necho "last"\n',
    "quick.sh": "#!/bin/bash\necho quick\n",
    "areas.sh": '#!/bin/bash\ncd /scratch/member && cd "$TMPDIR" && [ "$PWD" != /tmp ] && echo "both are there"\n',
    "read.sh": "cat out\n",
    "unfinished.sh": "! grep -s last out\n",
    "helper.py": "print('helped')\n",
    "check.sh": "python3 helper.py\nleak=1\ncd /\n",
    "no-trace.sh": '[ -z "$leak" ]\n[ ! -e helper.py ]\n[ "$PWD" != / ]\n[ -d "$DATA" ]\n[ -z "$TMPDIR" ]\n',
}
BEGIN, SLOW, QUICK = 'run("begin.sh")', 'save("slow.sh", name="job.sh")', 'save("quick.sh", name="job.sh")'
SUBMITS = 'run("submit.sh")'
FIRST = 'after={"file": "out", "text": "first"}'
CASES = [
    ([BEGIN, SLOW, SUBMITS, 'run("read.sh", after="jobs-end", expect="last")'], ""),
    ([BEGIN, SLOW, SUBMITS, f'run("read.sh", {FIRST}, expect="first")'], ""),
    ([BEGIN, SLOW, SUBMITS, 'run("unfinished.sh", after="job-starts")'], ""),
    ([BEGIN, SLOW, SUBMITS, 'run("read.sh", after="jobs-end", timeout=1)'], "did not finish within 1 seconds"),
    ([BEGIN, QUICK, SUBMITS, f'run("read.sh", {FIRST})'], "out does not hold `first`, and no job is left"),
    ([BEGIN, 'run("read.sh", after="job-starts")'], "it needs a running job"),
    ([BEGIN, 'save("areas.sh", name="job.sh")', SUBMITS, 'run("read.sh", after="jobs-end", expect="both")'], ""),
    ([BEGIN, 'verify("check.sh", files=["helper.py"], expect="helped")', 'run("no-trace.sh")'], ""),
    ([BEGIN, 'verify("read.sh")'], "read.sh failed"),
    (['run("queue.sh")'], "ended with status 127"),
]


def results_of(site, stage, scheduler, snippets, pages):
    inventory = inventory_of({"n1": {"cpus": 8}}, [], scheduler=scheduler, **FACTS)
    site.write({"inventory.yml": inventory} | {f"snippets/{name}": text for name, text in snippets.items()})
    for number, calls in enumerate(pages):
        site.write({f"docs/{number:02}.md": "".join(f"{{{{ {call} }}}}\n\n" for call in calls)})
    walks = site.open().walks
    with Rehearsal(stage, walks[0].pool, walks) as pool:
        return take_walks(walks, pool, at_once=len(walks))


@pytest.mark.parametrize("scheduler", SUBMIT)
def test_waiting_and_checking_out_of_sight(site, stage, scheduler):
    command = "squeue" if scheduler == "slurm" else "condor_rm"
    snippets = SNIPPETS | {"submit.sh": SUBMIT[scheduler], "queue.sh": command}
    results = results_of(site, stage, scheduler, snippets, [calls for calls, _ in CASES])
    for (calls, why), result in zip(CASES, results, strict=True):
        assert (result.outcome, why in result.problem) == ("failed" if why else "passed", True), (calls, result.finding)
    assert (results[0].steps[0].output, results[0].shown_folder) == ("/scratch/member/walk-1/page\n", "/scratch/member")


def test_files_travel_between_the_laptop_and_the_work_area(site, stage):
    snippets = {
        "begin.sh": SNIPPETS["begin.sh"],
        "log-in.sh.j2": "ssh {{ about.access.login }}\n",
        "send.sh.j2": '[ ! -e /scratch ]\necho hello >a\nrsync a {{ about.access.remote("page") }}/\n',
        "answer.sh": "[ ! -e ~/a ]\ntr a-z A-Z <a >b\ngit init -q repo\n",
        "fetch.sh.j2": 'scp {{ about.access.remote("page") }}/b .\ncat b\nssh {{ about.access.transfer }} hostname\n'
        'git clone {{ about.access.remote("page") }}/repo\n',
    }
    laptop = 'on="own-computer"'
    calls = [f'run("log-in.sh.j2", {laptop}, logs_in=true)', BEGIN, f'run("send.sh.j2", {laptop})', 'run("answer.sh")']
    calls.append(f'run("fetch.sh.j2", {laptop}, expect=["HELLO", "dtn.example"])')
    (result,) = results_of(site, stage, "slurm", snippets, [calls])
    assert result.outcome == "passed", result.finding
