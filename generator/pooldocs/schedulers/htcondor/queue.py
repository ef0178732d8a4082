"""Follows and removes the jobs of a test run."""

import json
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pooldocs.base.findings import NoAnswer
from pooldocs.base.regex import regex
from pooldocs.languages.classad import in_submit_file, quoted
from pooldocs.pool.inventory import Host, Pool
from pooldocs.schedulers.htcondor.site_lines import lines_for
from pooldocs.schedulers.protocol import Call, People, QueuedJob, Session

_TAG = "PooldocsWalk"
_IDLE, _REMOVED, _COMPLETED, _HELD, _SUSPENDED = 1, 3, 4, 5, 7
_STATES: dict[int, Literal["idle", "held"]] = {_IDLE: "idle", _HELD: "held", _SUSPENDED: "idle"}
_VANILLA_UNIVERSE, _SCHEDULER_UNIVERSE = 5, 7
_ATTRIBUTES = (
    f"ClusterId,ProcId,JobStatus,JobUniverse,HoldReason,LastRejMatchReason,{_TAG},DAGManJobId,DAGNodeName,"
    "ExitCode,ExitBySignal,ExitSignal,JobSuccessExitCode,InteractiveJob,RemoveReason,Iwd,Err,"
    "JobCurrentStartDate,JobCurrentStartExecutingDate"
)
_BY_POLICY = regex(r"\bThe (job attribute|system macro) ")  # as in "The job attribute PeriodicRemove expression"
_TEMPORARY_REFUSAL = regex(
    r"^.*(?:would exceed MAX_JOBS_(?:SUBMITTED|PER_OWNER)|Can't find address (?:of|for) (?:local )?schedd"
    r"|Failed to connect to (?:local )?queue manager|Failed to fetch ads from).*",
    re.MULTILINE,
)
_JOB_VARIABLE = regex(
    r"_CONDOR_(?:JOB_|MACHINE_AD|SCRATCH_DIR|SLOT|Assigned|CHIRP_).*|\w+_VISIBLE_DEVICES|TMPDIR|TE?MP"
)
_HISTORY_MARGIN = 3600  # seconds: a job can enter the history a while after its last change of status


def tag(folder: str) -> str:
    """Set the tag as configuration, so that it reaches every submitter: DAGMan passes `_CONDOR_*` on to its nodes."""
    # The site's own list is kept. `$(SUBMIT_ATTRS)` here would make every tool loop for ever.
    attributes = f'"$(condor_config_val SUBMIT_ATTRS 2>/dev/null || true) {_TAG}"'
    return f"export _CONDOR_SUBMIT_ATTRS={attributes} _CONDOR_{_TAG}={shlex.quote(in_submit_file(quoted(folder)))}"


def outside_a_job(variables: Mapping[str, str]) -> dict[str, str]:
    is_in_job = "_CONDOR_JOB_AD" in variables
    return {name: value for name, value in variables.items() if not (is_in_job and _JOB_VARIABLE.fullmatch(name))}


def temporary_refusal(output: str) -> str:
    return found[0].strip() if (found := _TEMPORARY_REFUSAL.search(output)) else ""


def _tagged_with(folder: str) -> str:
    """Return a constraint, quoted for the shell, that selects the jobs tagged with this folder or one below it."""
    return shlex.quote(f'substr(strcat({_TAG}, "/"), 0, {len(folder.encode()) + 1}) =?= {quoted(folder + "/")}')


def _ended(job: QueuedJob, ad: dict[str, Any]) -> QueuedJob:
    status, failure = None, ""
    if ad["JobStatus"] == _REMOVED:
        # A node is removed by its DAGMan, whose own exit status then tells whether the workflow failed.
        reason = ad.get("RemoveReason", "")
        failure = "" if job.node or not _BY_POLICY.search(reason) else f"was removed: {reason}"
    elif ad.get("InteractiveJob"):
        pass  # its own program only holds the slot, and is stopped when the user's shell ends
    elif ad.get("ExitBySignal"):
        status, failure = 128 + ad["ExitSignal"], f"was killed by signal {ad['ExitSignal']}"
    elif (status := ad.get("ExitCode", 0)) not in (0, ad.get("JobSuccessExitCode")):
        failure = f"ended with exit status {status}"
    errors = shlex.quote(posixpath.join(ad.get("Iwd", "/"), ad.get("Err", "/dev/null")))
    return job._replace(state="ended", reason="", failure=failure, status=status, errors_file=errors)


def _is_starting(ad: dict[str, Any]) -> bool:
    """Tell whether the job's program has yet to begin. Its status is "running" from the moment of its match."""
    has_begun = ad.get("JobCurrentStartExecutingDate", 0) >= ad.get("JobCurrentStartDate", 1)
    return ad["JobUniverse"] == _VANILLA_UNIVERSE and not has_begun


def _job(ad: dict[str, Any]) -> QueuedJob:
    reason = ad.get("HoldReason") or ad.get("LastRejMatchReason") or ""
    job = QueuedJob(
        f"{ad['ClusterId']}.{ad['ProcId']}",
        ad[_TAG],
        _STATES.get(ad["JobStatus"], "running"),
        "it is suspended" if ad["JobStatus"] == _SUSPENDED else reason.strip(),
        refused=ad["JobStatus"] == _IDLE and "LastRejMatchReason" in ad,
        is_starting=_is_starting(ad),
        group=str(ad["ClusterId"]),
        node=(str(ad["DAGManJobId"]), ad.get("DAGNodeName", "")) if "DAGManJobId" in ad else None,
    )
    if ad["JobStatus"] in (_REMOVED, _COMPLETED):
        return _ended(job, ad)
    # A running DAGMan takes no slot, and must not hide that its nodes wait.
    is_manager = ad["JobUniverse"] == _SCHEDULER_UNIVERSE and ad["JobStatus"] != _HELD
    return job._replace(state="background") if is_manager else job


def _asked(call: Call, command: str, folder: str) -> list[QueuedJob]:
    answer = call(f"{command} -constraint {_tagged_with(folder)} -json -attributes {_ATTRIBUTES} 2>/dev/null")
    return [_job(ad) for ad in json.loads(answer.strip() or "[]")]


def follow(call: Call, folder: str, sessions: Sequence[Session] = ()) -> list[QueuedJob]:
    return _asked(call, "condor_q", folder)


def history(call: Call, folder: str, since: float, known: Sequence[QueuedJob]) -> list[QueuedJob]:
    """Read the history from its newest entry backwards. `-since` stops that at the first older entry."""
    return _asked(call, f"condor_history -since 'EnteredCurrentStatus < {int(since) - _HISTORY_MARGIN}'", folder)


def remove(call: Call, folder: str, sessions: Sequence[Session] = ()) -> None:
    # condor_rm fails when nothing matches, so the queue is asked whether it worked.
    ours = _tagged_with(folder)
    left = (
        f"condor_q -constraint {ours} -constraint 'JobStatus != {_REMOVED} && JobStatus != {_COMPLETED}' -af ClusterId"
    )
    call(f'condor_rm -constraint {ours} || true\nleft=$({left})\ntest -z "$left"')


def people(call: Call) -> People:
    def words(command: str) -> frozenset[str]:
        found = call(f"{command} 2>/dev/null | sort -u || true").split()
        return frozenset(word.partition("@")[0] for word in found) - {"undefined"}

    # The collector knows the users of the pool's other access points too.
    users = words("condor_q -allusers -af Owner") | words("condor_status -submitters -af Name")
    return People(users, words('condor_q "$(id -un)" -af AcctGroup'))


def submit_and_wait(script: str, submit_lines: Sequence[str]) -> str:
    """Return a shell command that runs a script as a job with these further lines, and prints its output."""
    wrapper = Path(__file__).with_name("as_job.sh").read_text()
    return shlex.join(["bash", "-c", wrapper, "as_job", script, "\n".join(submit_lines)])


def as_job(script: str, inputs: Sequence[str], pool: Pool, host: Host, constraint: str | None) -> str:
    lines = [f'requirements = split(Machine, ".")[0] == {quoted(host.short_name)}']
    lines += lines_for(pool, host.arch).splitlines()
    if constraint:
        lines += ["request_gpus = 1", f"require_gpus = {constraint}"]
    if inputs:
        lines.append(f"transfer_input_files = {in_submit_file(', '.join(inputs))}")
    return submit_and_wait(script, lines)


def version(call: Call) -> str:
    if found := re.search(r"CondorVersion: (\S+)", call("condor_version")):
        return found[1]
    raise NoAnswer("condor_version did not print a version.")
