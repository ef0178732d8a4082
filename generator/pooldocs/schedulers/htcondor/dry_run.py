"""Asks the real condor_submit whether it would accept a job, with `-dry-run`. Nothing is submitted."""

import os
import re
from collections.abc import Sequence

from pooldocs.base.codes import Code
from pooldocs.base.regex import regex
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers.dry_runs import TIME_LIMIT, Answer, DryRuns, answer_of
from pooldocs.schedulers.htcondor.submit_file import UNKNOWN, Submission
from pooldocs.schedulers.protocol import Match

# Only these commands are passed on. None of them names a file, a program, a credential or another machine.
_PASSED = (
    *("request_cpus", "request_gpus", "request_memory", "request_disk", "requirements", "require_gpus", "rank"),
    *("gpus_minimum_capability", "gpus_maximum_capability", "gpus_minimum_memory", "gpus_minimum_runtime"),
    *("accounting_group", "accounting_group_user", "concurrency_limits", "priority", "nice_user", "getenv"),
    *("should_transfer_files", "when_to_transfer_output", "max_retries", "retry_until", "success_exit_code"),
    *("periodic_hold", "periodic_release", "periodic_remove", "on_exit_hold", "on_exit_remove", "notification"),
    *("allowed_job_duration", "allowed_execute_duration", "checkpoint_exit_code", "job_max_vacate_time"),
)
_OUT_OF_REACH = regex(r"(?i)can't find address|failed to connect|config(uration)? (source|file)|CONDOR_CONFIG")
_PROGRESS = regex(r"Dry-Run job\(s\)\.*|Submitting job\(s\)\.*")


def dry_run(commands: Sequence[str], *, timeout: float = TIME_LIMIT) -> Answer:
    """Put these lines of a submit file, such as `request_gpus = 1`, and no others to `condor_submit -dry-run`."""
    text = "\n".join(["executable = /bin/true", *commands, "queue", ""])
    command = ["condor_submit", "-dry-run", os.devnull, "-terse", "-"]
    if (answer := answer_of(command, timeout, text)).outcome != "refused":
        return answer
    message = " ".join(_PROGRESS.sub("", answer.message).replace("ERROR:", "").split())
    if _OUT_OF_REACH.search(message):
        return Answer("no answer", message, is_out_of_reach=True)
    return Answer("refused", message)


def _is_plain(value: str) -> bool:
    """Return whether a value is known, has no macro for condor_submit to expand, and cannot continue on a next line."""
    return UNKNOWN not in value and value.replace("\t", " ").isprintable() and "$" not in value and value[-1] != "\\"


def ask(match: Match, pool: Pool, dry_runs: DryRuns) -> Answer:
    submission = match.request
    if not isinstance(submission, Submission) or any(each.code == Code.BAD_REQUEST for each in match.findings):
        return Answer("not asked", "it cannot be read")
    attributes = (name for name in submission.commands if re.fullmatch(r"my\.\w+", name))
    given = {name: command for name in (*_PASSED, *attributes) if (command := submission.get(name))}
    lines = {f"{name} = {each.value}": each.line for name, each in given.items() if _is_plain(each.value)}
    if match.is_fragment and not lines:
        return Answer("not asked", "it states no option that a dry run can judge")
    answer = dry_runs.put(dry_run, tuple(lines))
    if answer.outcome != "refused":
        return answer
    for text, number in lines.items():
        if dry_runs.put(dry_run, tuple(other for other in lines if other != text)) != answer:
            return answer._replace(line=number, cause=text.partition(" =")[0])
    return answer
