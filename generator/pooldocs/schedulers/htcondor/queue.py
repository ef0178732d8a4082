"""Follows and removes the jobs of a walk."""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pooldocs.base.findings import NoAnswer
from pooldocs.inventory import Host, Pool
from pooldocs.languages.classad import in_submit_file, quoted
from pooldocs.schedulers.htcondor.ads import arch_name
from pooldocs.schedulers.htcondor.fences import job_lines
from pooldocs.schedulers.protocol import Call, Job

_TAG = "PooldocsWalk"
_IDLE, _REMOVED, _COMPLETED, _HELD = 1, 3, 4, 5
_STATES: dict[int, Literal["idle", "held"]] = {_IDLE: "idle", _HELD: "held"}


def tag(folder: str) -> str:
    """Configuration, so that it reaches whatever submits: DAGMan passes `_CONDOR_*` on to its nodes."""
    # The site's own list is kept. `$(SUBMIT_ATTRS)` here would make every tool loop for ever.
    attributes = f'"$(condor_config_val SUBMIT_ATTRS 2>/dev/null || true) {_TAG}"'
    return f"export _CONDOR_SUBMIT_ATTRS={attributes} _CONDOR_{_TAG}={shlex.quote(in_submit_file(quoted(folder)))}"


def _ours(folder: str) -> str:
    """A constraint for the shell."""
    return shlex.quote(f'substr(strcat({_TAG}, "/"), 0, {len(folder.encode()) + 1}) =?= {quoted(folder + "/")}')


def jobs(call: Call, folder: str) -> list[Job]:
    attributes = f"ClusterId,ProcId,JobStatus,JobUniverse,HoldReason,LastRejMatchReason,{_TAG}"
    answer = call(f"condor_q -constraint {_ours(folder)} -json -attributes {attributes} 2>/dev/null")
    return [
        Job(
            f"{ad['ClusterId']}.{ad['ProcId']}",
            ad[_TAG],
            _STATES.get(ad["JobStatus"], "running"),
            (ad.get("HoldReason") or ad.get("LastRejMatchReason") or "").strip(),
            refused=ad["JobStatus"] == _IDLE and "LastRejMatchReason" in ad,
        )
        for ad in json.loads(answer.strip() or "[]")
        # A running DAGMan (the scheduler universe) takes no slot, and must not hide that its nodes wait.
        if ad["JobStatus"] != _REMOVED and (ad["JobUniverse"] != 7 or ad["JobStatus"] == _HELD)
    ]


def remove(call: Call, folder: str) -> None:
    # condor_rm fails when nothing matches, so the queue is asked whether it worked.
    ours = _ours(folder)
    left = (
        f"condor_q -constraint {ours} -constraint 'JobStatus != {_REMOVED} && JobStatus != {_COMPLETED}' -af ClusterId"
    )
    call(f'condor_rm -constraint {ours} || true\nleft=$({left})\ntest -z "$left"')


def as_job(script: str, inputs: Sequence[str], pool: Pool, host: Host, constraint: str | None) -> str:
    lines = [f'requirements = split(Machine, ".")[0] == {quoted(host.short_name)}']
    if host.arch != pool.arch:
        lines[0] += f' && Arch == "{arch_name(host.arch)}"'
    lines += job_lines(pool, None).splitlines()
    if constraint:
        lines += ["request_gpus = 1", f"require_gpus = {constraint}"]
    if inputs:
        lines.append(f"transfer_input_files = {in_submit_file(', '.join(inputs))}")
    wrapper = Path(__file__).with_name("as_job.sh").read_text()
    return shlex.join(["bash", "-c", wrapper, "as_job", script, "\n".join(lines)])


def version(call: Call) -> str:
    if found := re.search(r"CondorVersion: (\S+)", call("condor_version")):
        return found[1]
    raise NoAnswer("condor_version did not print a version.")
