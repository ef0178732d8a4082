"""Follows and removes the jobs of a test run. They are known by their working directory or their submitting shell."""

import re
import shlex
import time
from collections.abc import Iterable, Mapping, Sequence

from pooldocs.base.findings import NoAnswer
from pooldocs.base.regex import regex
from pooldocs.pool.inventory import Host, Pool
from pooldocs.schedulers.protocol import Call, People, QueuedJob, Session
from pooldocs.schedulers.slurm.gpu_constraints import options_for_host
from pooldocs.schedulers.slurm.nodes import offered

# A user's own defaults could hide jobs from squeue, or make scancel ask questions.
_UNSET_USER_DEFAULTS = 'unset "${!SQUEUE_@}" "${!SCANCEL_@}" "${!SACCT_@}"\n'
_FIELDS = "JobArrayID:|,State:|,Reason:|,exit_code:|,AllocNodes:|,AllocSID:|,SubmitTime:|,WorkDir:"
_ROW = regex(
    r"^(?P<id>[0-9][^|\s]*)\|(?P<state>[A-Z_]+)\|(?P<reason>[^|\n]*)\|(?P<exit>[0-9]+(?::[0-9]+)?)\|(?P<host>[^|\n]*)"
    r"\|(?P<session>[0-9]+)\|(?P<submitted>[0-9]+)\|(?P<folder>.*)$"
)
_ACCOUNTED = regex(r"^([0-9][0-9_+]*)\|([A-Z_]+)[^|\n]*\|([0-9]+:[0-9]+)\|(.*)$", re.MULTILINE)
_GOOD_ENDS = ("COMPLETED", "CANCELLED", "REVOKED")
_INTERRUPTIONS = ("NODE_FAIL", "BOOT_FAIL", "PREEMPTED")
_BAD_ENDS = ("FAILED", "TIMEOUT", "OUT_OF_MEMORY", "DEADLINE", *_INTERRUPTIONS)
_PAUSES = {"CONFIGURING": "its node is starting", "SUSPENDED": "it is suspended", "STOPPED": "it is stopped"}
# With these, srun would start a step of the surrounding job, and a new job would inherit that job's size and folders.
_JOB_VARIABLE = regex(
    r"SLURM_(?!(?:CONF|CONF_SERVER|JWT|ACCOUNT)$).*|SLURMD_.*|SRUN_DEBUG|PMIX?_.*|\w+_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL"
    r"|TMPDIR|ENVIRONMENT"
)
_CLOCK_SKEW = 60  # seconds by which the controller's clock may be behind ours
_HELD = regex(r"held|DependencyNeverSatisfied", re.IGNORECASE)
_REFUSED = regex(r"ReqNodeNotAvail|BadConstraints|Partition|QOSMax\w+PerJob|Nodes required for job are DOWN")


def tag(folder: str) -> str:
    """Return no commands, since a job inherits the shell's folder and session."""
    return ""


def outside_a_job(variables: Mapping[str, str]) -> dict[str, str]:
    is_in_job = "SLURM_JOB_ID" in variables or "SLURM_JOBID" in variables
    return {name: value for name, value in variables.items() if not (is_in_job and _JOB_VARIABLE.fullmatch(name))}


def _only_ours(columns: int, folder: str, column: int, values: Iterable[object]) -> str:
    """Return a filter for the rows that name the folder or have one of the values, as a user may have very many jobs.

    It also keeps a row that has too few columns, so that a strange answer is not taken for an empty one."""
    test = f'NF < {columns} || index($0, "|" ENVIRON["folder"]) || index(ENVIRON["values"], " " ${column} " ")'
    listed = f" {' '.join(map(str, values))} "
    return f"folder={shlex.quote(folder)} values={shlex.quote(listed)} awk -F'|' {shlex.quote(test)}"


def _ended(job: QueuedJob, state: str, code: int, signal: int) -> QueuedJob:
    status = 128 + signal if signal else code
    if state in _GOOD_ENDS:
        failure = ""
    elif state != "FAILED":
        failure = f"ended as {state}"
    else:
        failure = f"was killed by signal {signal}" if signal else f"ended with exit status {code}"
    # A job without a file for its errors writes them to its output.
    file = f"scontrol show job {job.id} | sed -nE 's/^ *Std(Err|Out)=(.)/\\2/p' | head -n 1"
    job = job._replace(failure=failure, was_interrupted=state in _INTERRUPTIONS)
    return job._replace(state="ended", status=status, errors_file=f'"$({file})"')


def _job(number: str, state: str, reason: str, exit_code: str, folder: str) -> QueuedJob:
    job = QueuedJob(number, folder, "running", group=re.split("[_+]", number)[0])
    reason = "" if reason == "None" else reason
    if state in _GOOD_ENDS or state in _BAD_ENDS:
        code, colon, signal = exit_code.partition(":")
        # Older releases of squeue print the status that wait(2) returned.
        return _ended(job, state, *((int(code), int(signal)) if colon else (int(code) >> 8 & 255, int(code) & 127)))
    if state.endswith(("_HOLD", "SPECIAL_EXIT")) or (state == "PENDING" and _HELD.search(reason)):
        return job._replace(state="held", reason=reason or state)
    if state == "PENDING":
        return job._replace(state="idle", reason=reason, refused=bool(_REFUSED.match(reason)))
    if state in _PAUSES:
        return job._replace(state="idle", reason=_PAUSES[state])
    return job._replace(state="background") if state == "COMPLETING" else job


def _is_below(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _came_from(row: re.Match[str], session: Session) -> bool:
    """Tell whether this shell submitted the job. The controller may name its host `login1-ib` or `localhost`."""
    is_same_host = row["host"].startswith((session.host.partition(".")[0], "localhost"))
    return is_same_host and int(row["session"]) == session.id and int(row["submitted"]) > session.started - _CLOCK_SKEW


def follow(call: Call, folder: str, sessions: Sequence[Session] = ()) -> list[QueuedJob]:
    """Ask the controller, which lists a job for `MinJobAge` seconds after its end even without accounting."""
    options = f'--user="$UID" --all --array --states=all --noheader --Format={shlex.quote(_FIELDS)}'
    ours, found = _only_ours(8, folder, 6, (session.id for session in sessions)), []
    for line in re.findall(
        "^[0-9].*", call(f"{_UNSET_USER_DEFAULTS}SLURM_TIME_FORMAT=%s squeue {options} | {ours}"), re.MULTILINE
    ):
        if (row := _ROW.match(line)) is None:
            raise NoAnswer(f"squeue printed a row that pooldocs cannot read: {line[:200]}")
        homes = [row["folder"], *(session.folder for session in sessions if _came_from(row, session))]
        if home := next((home for home in reversed(homes) if _is_below(home, folder)), None):
            found.append(_job(row["id"], row["state"], row["reason"], row["exit"], home))
    return found


def history(call: Call, folder: str, since: float, known: Sequence[QueuedJob]) -> list[QueuedJob]:
    """Ask the accounting database for ended jobs. A cluster without accounting gives none."""
    start = f"now-{int(time.time() - since) + _CLOCK_SKEW}"
    options = f"--allocations --starttime={start} --noheader --parsable2 --format=JobID,State,ExitCode,WorkDir"
    homes = {job.id: job.folder for job in known}
    ours = _only_ours(4, folder, 1, homes)
    rows = _ACCOUNTED.findall(call(f'{_UNSET_USER_DEFAULTS}sacct --user="$UID" {options} 2>/dev/null | {ours} || true'))
    found = (_job(number, state, "", exit_code, homes.get(number, path)) for number, state, exit_code, path in rows)
    return [job for job in found if job.state == "ended" and _is_below(job.folder, folder)]


def remove(call: Call, folder: str, sessions: Sequence[Session] = ()) -> None:
    def queued() -> list[str]:
        return [job.id for job in follow(call, folder, sessions) if job.is_queued]

    # scancel fails for a job that has just ended, so the queue is asked whether it worked.
    if ours := queued():
        call(f"{_UNSET_USER_DEFAULTS}scancel {' '.join(ours)} || true")
        if left := queued():
            raise NoAnswer(f"scancel did not remove job {left[0]}.")


def people(call: Call) -> People:
    def words(command: str) -> frozenset[str]:
        return frozenset(call(f"{_UNSET_USER_DEFAULTS}{command} 2>/dev/null | sort -u || true").split()) - {"(null)"}

    queue = "squeue --all --states=all --noheader"
    associations = 'sacctmgr --noheader --parsable2 show associations user="$(id -un)" format=account'
    return People(words(f"{queue} --format=%u"), words(associations) | words(f'{queue} --user="$UID" --format=%a'))


def as_job(script: str, inputs: Sequence[str], pool: Pool, host: Host, constraint: str | None) -> str:
    """Return an `srun` command. The inputs need no transfer, since a cluster's nodes share the home folder.

    The node is given, so only the GPU type of the constraint is used."""
    types = [gpu.gres for gpu in offered(host)]
    named = next((each for each in types if re.search(rf"[=:]{re.escape(str(each))}:1\b", constraint or "")), None)
    with_gpu = (
        options_for_host(pool, host, each, 1, interactive=True) for each in ([named] if named else [None, *types])
    )
    options = None if constraint else options_for_host(pool, host, interactive=True)
    options = options or next(filter(None, with_gpu), None)
    if options is None:
        raise NoAnswer(f"The cluster's rules admit no `srun` of an ordinary user on {host.name}.")
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    return shlex.join(["srun", "--quiet", f"--nodelist={host.name}", *options, *command])


def version(call: Call) -> str:
    if found := re.search(r"^slurm\S* ([0-9][0-9.]*)", call("sbatch --version"), re.MULTILINE):
        return found[1]
    raise NoAnswer("sbatch --version did not print a version.")
