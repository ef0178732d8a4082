"""A job whose program computes on a GPU must ask for one."""

import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding, errors
from pooldocs.base.regex import regex
from pooldocs.check.jobs import Job
from pooldocs.check.tracing import Start
from pooldocs.schedulers import NoRoom, Unfenceable, scheduler_of

_DEMANDS_A_GPU = regex(
    r"""\.cuda\(|(?:\.to\(|device *= *|device\( *|devices\( *)\\?["'](?:cuda|gpu|/(?:device:)?GPU)|--device[ =]cuda"""
)
_ASKS_FIRST = regex(r"is_available\(\)|list_physical_devices|device_count\(\)")
_INSISTS = regex(r"assert [\w.]*is_available\(\)|if not .*:\s+(?:sys\.exit|raise)")


def needs_gpu(start: Start) -> bool:
    """Code that asks whether there is a GPU is taken to work without one, unless it then gives up."""
    if not start.is_python:
        return start.program == "nvidia-smi" or (start.program == "srun" and "nvidia-smi" in start.words)
    code = re.sub(r"(?m)^\s*#.*", "", start.code)
    is_optional = _ASKS_FIRST.search(code) and not _INSISTS.search(code)
    return bool(_DEMANDS_A_GPU.search(code)) and not is_optional


def _has_gpu_step(job: Job) -> bool:
    steps = (command.words for command in job.match.program if command.words[0].text == "srun")
    return any(re.match(r"--(?:gres=gpu|gpus[\w-]*=).*(?<![:=]0)$", word.text) for words in steps for word in words)


def _is_submitted_with_a_gpu(job: Job) -> bool:
    """Tell whether another example submits this job's file, as `sbatch --gres=gpu:1 FILE` does."""
    others = (other.match for trace in job.trace.all_traces for other in trace.jobs)
    return any(match.wants_gpus and job.example.saved_as in match.files for match in others)


def check(job: Job) -> Iterator[Finding]:
    match, pool = job.match, job.pool
    if (
        match.wants_gpus
        or match.may_get_gpus
        or match.is_fragment
        or not match.jobs
        or errors(match.findings)
        or not pool.models
    ):
        return
    if (_has_gpu_step(job) or any(map(needs_gpu, job.starts))) and not _is_submitted_with_a_gpu(job):
        try:
            fix = f"Ask for one:\n{scheduler_of(pool).request_lines(pool, next(iter(job.environments), None), None)}"
        except (Unfenceable, NoRoom):
            fix = "Ask for one."
        yield Finding(Code.NO_GPU, job.example.file, match.line, "This job computes on a GPU, and asks for none.", fix)
