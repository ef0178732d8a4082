"""Slurm, as a `Scheduler`."""

from pooldocs.schedulers.slurm.consistency import check_pool
from pooldocs.schedulers.slurm.daemons import REHEARSAL, rehearsal_files
from pooldocs.schedulers.slurm.fences import fence, request_lines
from pooldocs.schedulers.slurm.matching import match
from pooldocs.schedulers.slurm.queue import as_job, jobs, remove, tag, version
from pooldocs.schedulers.slurm.scripts import has_request

TITLE = "Slurm"
LOGIN = "login node"
MANAGER = "controller"
REQUEST_LANGUAGE = "shell"
OLDEST_REHEARSED = "24.05"  # earlier ones cannot be told to do without cgroups

__all__ = [
    "LOGIN",
    "MANAGER",
    "OLDEST_REHEARSED",
    "REHEARSAL",
    "REQUEST_LANGUAGE",
    "TITLE",
    "as_job",
    "check_pool",
    "fence",
    "has_request",
    "jobs",
    "match",
    "rehearsal_files",
    "remove",
    "request_lines",
    "tag",
    "version",
]
