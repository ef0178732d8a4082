"""Turns a request into options that are safe to pass to a dry run, and finds the line that a refusal is about."""

import os
import pwd
import re
from functools import cache

from pooldocs.base.codes import Code
from pooldocs.languages.placeholders import is_placeholder
from pooldocs.languages.shell.scanner import Word
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers.dry_runs import Answer, DryRuns
from pooldocs.schedulers.protocol import Match
from pooldocs.schedulers.slurm.dry_run import Options, as_arguments, dry_run
from pooldocs.schedulers.slurm.live_cluster import output_of
from pooldocs.schedulers.slurm.nodes import job_options, needs_account
from pooldocs.schedulers.slurm.options import Submission, options_of
from pooldocs.schedulers.slurm.request import CPU_OPTIONS, GPU_OPTIONS, MEMORY_OPTIONS

# Only the options in these four lists are passed on. None of them names a file, a program or a mail address.
_PLACES = (*GPU_OPTIONS, "gpus-per-socket", "tres-per-task", "constraint", "prefer", "nodelist", "exclude")
_ACCESS = ("qos", "account", "reservation", "partition")
_SIZES = (
    *("time", "time-min", *MEMORY_OPTIONS, *CPU_OPTIONS, "nodes", "ntasks", "mincpus", "tmp"),
    *("ntasks-per-node", "ntasks-per-core", "ntasks-per-socket", "ntasks-per-gpu"),
    *("sockets-per-node", "cores-per-socket", "threads-per-core", "extra-node-info", "core-spec", "thread-spec"),
)
_OTHERS = (
    *("exclusive", "oversubscribe", "overcommit", "contiguous", "spread-job", "use-min-nodes", "switches", "hint"),
    *("array", "requeue", "no-requeue", "nice", "licenses", "gres-flags", "gpu-bind", "distribution", "signal"),
    *("job-name", "comment", "wckey", "mcs-label", "extra"),
)
_PASSED = (*_OTHERS, *_SIZES, *_PLACES, *_ACCESS)  # in the order in which they are suspected of a refusal
_FREE_TEXT = ("job-name", "comment", "extra")
_WORDS = ("exclusive", "hint", "licenses", "gres-flags", "gpu-bind", "distribution", "reservation", "prefer", "wckey")

# Slurm's messages for a name that the cluster lacks, which no further option would mend.
_UNKNOWN_NAMES = {
    "Invalid partition name": ("partition",),
    "Invalid feature specification": ("constraint", "prefer"),
    "Invalid generic resource": GPU_OPTIONS,
    "Invalid node name": ("nodelist", "exclude"),
    "Invalid license specification": ("licenses",),
    "Invalid job array specification": ("array",),
    "Requested reservation is invalid": ("reservation",),
}
_SUBJECTS = _UNKNOWN_NAMES | {
    "Invalid qos specification": ("qos", "partition"),
    "Invalid account": ("account", "partition"),
    "MaxWall|time limit is invalid": ("time",),
    "(Max|Min)GRES": GPU_OPTIONS,
    "(Max|Min)Mem|Memory specification": MEMORY_OPTIONS,
    "(Max|Min)Node|Node count specification": ("nodes",),
    "group not permitted|Required partition not available": ("partition",),
}


@cache
def _own_account() -> str:
    """Return the account that this user would write where a page says to name one's own."""
    if account := os.environ.get("SBATCH_ACCOUNT"):
        return account
    user = pwd.getpwuid(os.getuid()).pw_name
    return output_of("sacctmgr", "-nP", "show", "user", f"name={user}", "format=DefaultAccount").partition("\n")[0]


def _is_stated(name: str, word: Word, is_example: bool) -> bool:
    """Return whether the value is the real one, and not a variable, a placeholder or the name of a file."""
    if name in ("nodelist", "exclude") and "/" in word.text:
        return False
    if is_example and name in _WORDS:  # an example's value without a digit is marked as unknown
        return "$" not in word.text and not is_placeholder(word.text)
    return word.known


class _Question:
    def __init__(self, submission: Submission, pool: Pool, dry_runs: DryRuns) -> None:
        self.submission, self.pool, self.dry_runs = submission, pool, dry_runs
        self.is_interactive = submission.program != "sbatch"
        given = {name: submission.options[name] for name in _PASSED if name in submission.options}
        self.stated = {
            name: word.text
            for name, word in given.items()
            if name in _FREE_TEXT or _is_stated(name, word, submission.is_example)
        }
        self.open = given.keys() - self.stated.keys()
        self.options = dict(self.stated)
        wants_account = "account" in self.open or (needs_account(pool) and "account" not in given)
        if wants_account and (account := _own_account()):
            self.options["account"] = account
            self.open.discard("account")
        has_unknown_option = any(finding.code == Code.UNKNOWN_COMMAND for finding in submission.findings)
        self.is_whole = submission.is_whole and not (self.open or has_unknown_option)

    def put(self, options: Options) -> Answer:
        known = options_of("srun" if self.is_interactive else "sbatch")
        words = as_arguments({name: value for name, value in options.items() if name in known})
        return self.dry_runs.put(dry_run, tuple(sorted(words)), interactive=self.is_interactive)

    def completed(self) -> Options:
        """Add what a reader would: the pool's `job_lines`, and a time limit, which many sites require."""
        everywhere = {name: word.text for name, word in job_options(self.pool).options.items() if name in _PASSED}
        return {"time": "1"} | everywhere | self.options

    def named_in(self, message: str) -> list[str]:
        """Return the options that a message names, as a site's own message often does."""
        return [name for name in re.findall(r"--([a-z-]*[a-z])", message) if name in options_of("sbatch")]

    def cause(self, message: str, options: Options) -> str | None:
        """Return the option that the message is about, or else one without which the request is accepted."""
        subjects = (name for pattern, names in _SUBJECTS.items() if re.search(pattern, message) for name in names)
        named = self.named_in(message)
        if found := next((name for name in (*named, *subjects) if name in self.stated), None):
            return found
        for name in () if named else self.stated:
            if self.put({other: options[other] for other in options if other != name}).outcome == "accepted":
                return name
        return None

    def is_for_other_users(self, message: str) -> bool:
        """Return whether an example is for users who have a partition or a QOS that this user lacks."""
        partitions = (self.pool.partitions.by_name.get(name) for name in self.stated.get("partition", "").split(","))
        places = [*partitions, self.pool.find_qos(self.stated.get("qos", ""))]
        is_closed = any(place and not place.members for place in places)
        return (
            self.submission.is_example
            and is_closed
            and bool(re.search(r"Invalid (qos|acc)|not permit|denied", message))
        )

    def is_certain(self, message: str, cause: str | None) -> bool:
        """Return whether the request would be refused, whatever its reader adds to it."""
        named = set(self.named_in(message))
        if named & self.submission.options.keys() - set(_PASSED):
            return False  # the site wants an option that the request has, and that is never passed on
        if self.is_whole:
            return True
        if cause is None or named - self.stated.keys():
            return False
        if cause in _SIZES:
            return "partition" in self.stated and self.open.isdisjoint(_ACCESS)
        is_unknown_qos = cause == "qos" and bool(self.pool.qos) and not self.pool.find_qos(self.stated["qos"])
        return cause in _OTHERS or is_unknown_qos or any(pattern in message for pattern in _UNKNOWN_NAMES)

    def answer(self) -> Answer:
        options = self.options if self.is_whole else self.completed()
        answer = self.put(options)
        if answer.outcome == "no answer" and not (self.is_whole or answer.is_out_of_reach):
            return answer._replace(outcome="incomplete")
        if answer.outcome != "refused":
            return answer
        if self.is_for_other_users(answer.message):
            return Answer("not asked", "it is for a partition or QOS that this user does not have")
        cause = self.cause(answer.message, options)
        if not self.is_certain(answer.message, cause):
            return answer._replace(outcome="incomplete")
        if cause:
            return answer._replace(line=self.submission.options[cause].line, cause=f"--{cause}")
        return answer._replace(line=min((word.line for word in self.submission.options.values()), default=None))


def ask(match: Match, pool: Pool, dry_runs: DryRuns) -> Answer:
    submission = match.request
    if not isinstance(submission, Submission) or any(each.code == Code.BAD_REQUEST for each in submission.findings):
        return Answer("not asked", "it cannot be read")
    if (cluster := submission.options.get("clusters")) and cluster.text != pool.name:
        return Answer("not asked", "its `--clusters` may name another cluster")
    question = _Question(submission, pool, dry_runs)
    if not (question.stated or question.is_whole):
        return Answer("not asked", "it states no option that a dry run can judge")
    if any("\0" in value for value in question.options.values()):
        return Answer("not asked", "it cannot be read")
    return question.answer()
