"""The reader must have each file that a job needs."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import suggestion
from pooldocs.check.jobs import Job, Trace

_ONLY_READS = ("chmod", "cat ", "ls ", "#")
_JOB_FILE = regex(r"\w[\w.-]*\.(?:sub|submit|dag|sbatch|slurm|job|sh)")
_SUBMITS = regex(r"(?<![\w.-])(?:sbatch|condor_submit\w*) [^;&|]*")
_BRINGS_FILES = regex(r"\b(?:tar +-?\w*x|unzip|git clone)")
# These make files that their command line need not name.
_BUILDS_OR_UNPACKS = regex(r"c?make|ninja|nvcc|g?cc|[gc]\+\+|clang(\+\+)?|gfortran|mpi(cc|cxx|f90)|tar|unzip")


def _mention(name: str) -> str:
    return rf"(?<![\w.-]){re.escape(posixpath.basename(name.rstrip('/')))}(?![\w-])"


def _is_made_by_reader(name: str, trace: Trace) -> bool:
    mention, examples = _mention(name), trace.context.examples
    if any(re.search(rf"(?:>|\btee |\s-o) *[\w./'\"-]*{mention}", each.text) for each in examples):
        return True
    typed = (line for each in examples if each.terminal for line in each.text.splitlines())
    uses = (line.partition(" #")[0] for line in typed if not line.lstrip().startswith(_ONLY_READS))
    return any(re.search(mention, _SUBMITS.sub("", line) if _JOB_FILE.fullmatch(name) else line) for line in uses)


def _is_made_in_job(name: str, job: Job) -> bool:
    mention = _mention(name)
    earlier = (start for start in job.starts if start.file == job.example.file and start.line < job.match.files[name])
    return any(
        _BUILDS_OR_UNPACKS.fullmatch(start.program)
        or (start.program in ("cp", "mv", "ln", "wget", "curl", "rsync") and re.search(mention, " ".join(start.words)))
        for start in earlier
    )


def check(job: Job) -> Iterator[Finding]:
    for name, line in job.match.files.items() if job.trace.context.has_all_files else ():
        if name not in job.trace.files and not (_is_made_by_reader(name, job.trace) or _is_made_in_job(name, job)):
            message = f"This job needs `{name}`, which the page never saves."
            fix = suggestion(name, job.trace.files, "files")
            yield Finding(Code.MISSING_FILE, job.example.file, line, message, fix, subject=name)


def check_submitted(trace: Trace) -> Iterator[Finding]:
    """The file that a command submits must be there too."""
    if not trace.context.has_all_files:
        return
    reported = {name for job in trace.jobs for name in job.match.files}
    for start in (each for each in trace.starts if each.submits or each.program == "condor_submit_dag"):
        files = (word for before, word in pairwise(start.words) if not re.fullmatch("-[oeJ]|-batch-name", before))
        name = next(filter(_JOB_FILE.fullmatch, files), None)
        if not name or name in trace.files or name in reported or _is_made_by_reader(name, trace):
            continue
        if not any(_BRINGS_FILES.search(each.text) for each in trace.context.examples):
            message = f"This command submits `{name}`, which the page never saves."
            fix = suggestion(name, trace.files, "files")
            yield Finding(Code.MISSING_FILE, start.file, start.line, message, fix, subject=name)
