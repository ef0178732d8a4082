"""Slurm, as a `Scheduler`."""

from pooldocs.findings import Finding
from pooldocs.inventory import Pool
from pooldocs.schedulers.protocol import Match
from pooldocs.schedulers.slurm.daemons import REHEARSAL, rehearsal_files
from pooldocs.schedulers.slurm.fences import fence, request_lines
from pooldocs.schedulers.slurm.queue import as_job, jobs, remove, tag, version

TITLE = "Slurm"
LOGIN = "login node"
MANAGER = "controller"
REQUEST_LANGUAGE = "shell"
OLDEST_REHEARSED = "24.05"  # earlier ones cannot be told to do without cgroups

__all__ = ["REHEARSAL", "as_job", "fence", "jobs", "rehearsal_files", "remove", "request_lines", "tag", "version"]


def check_pool(pool: Pool) -> list[Finding]:
    return []


def has_request(text: str) -> bool:
    return False


def match(text: str, file: str, pool: Pool) -> list[Match]:
    return []
