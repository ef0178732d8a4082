"""HTCondor, as a `Scheduler`."""

from pooldocs.schedulers.htcondor.daemons import REHEARSAL, rehearsal_files
from pooldocs.schedulers.htcondor.fences import fence, request_lines
from pooldocs.schedulers.htcondor.matching import match
from pooldocs.schedulers.htcondor.queue import as_job, jobs, remove, tag, version
from pooldocs.schedulers.htcondor.submit_file import has_request
from pooldocs.schedulers.htcondor.versions import check_pool

TITLE = "HTCondor"
LOGIN = "access point"
MANAGER = "central manager"
REQUEST_LANGUAGE = "submit"
OLDEST_REHEARSED = "24.0.1"  # earlier ones cannot share a card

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
