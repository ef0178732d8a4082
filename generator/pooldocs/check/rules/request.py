"""A request must be well formed, name only what the pool has, and keep the pool's rules."""

import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.check.jobs import Job

_ADDED_BY_THE_READER = (Code.NO_ACCOUNT, Code.MISSING_JOB_LINE, Code.DEFAULT_PARTITION)
_DOUBTS = (Code.NOT_CHECKED, Code.NO_BINDINGS, Code.SAME_CARD_TWICE)
_SETS_ACCOUNT = regex(r"^[^#\n]*(?:\b(?:SBATCH|SLURM)_ACCOUNT=|\bsbatch\b.* (?:-A|--account))", re.MULTILINE)


def _is_mistake(finding: Finding, job: Job) -> bool:
    if job.example.has_blanks:
        is_unjudged = finding.code in _DOUBTS or (finding.code == Code.NO_MATCH and not job.pool.hosts)
        return not (is_unjudged or finding.code in _ADDED_BY_THE_READER)
    if finding.code == Code.NO_ACCOUNT:
        return not any(_SETS_ACCOUNT.search(each.text) for each in job.trace.context.examples if each.terminal)
    return True


def check(job: Job) -> Iterator[Finding]:
    return (finding for finding in job.match.findings if _is_mistake(finding, job))


def doubts(job: Job) -> Iterator[Finding]:
    """Yield a finding for each fact that the inventory lacks to judge the request, where `check` is quiet."""
    for finding in job.match.findings if job.example.has_blanks else ():
        is_about_inventory = finding.once or finding.kind == "not-in-inventory"
        is_settled = finding.subject == "account" or (finding.subject, job.match.cluster) == ("clusters", job.pool.name)
        if (is_about_inventory and job.pool.hosts and not is_settled) or finding.code == Code.NO_BINDINGS:
            yield finding
