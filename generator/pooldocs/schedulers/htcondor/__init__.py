"""Implements the `Scheduler` protocol for HTCondor."""

from pooldocs.schedulers.htcondor import (
    daemons,
    dry_run,
    examples,
    gpu_constraints,
    matching,
    queue,
    site_lines,
    submit_file,
    versions,
)
from pooldocs.schedulers.protocol import Scheduler

_VERBS = "history hold q qedit release rm ssh_to_job status submit submit_dag tail wait watch_q"


class _HTCondor:
    TITLE = "HTCondor"
    PARTS_TITLE = "Building and operating an HTCondor pool"
    LOGIN = "access point"
    MANAGER = "central manager"
    PROGRAM = "condor_status"
    COMMANDS = tuple(f"condor_{verb}" for verb in _VERBS.split())
    LISTS_JOBS = "condor_q"
    SUBMITS = "condor_submit"
    SUBMITTED = r"submitted to cluster (\d+)"
    REMOVES_OTHER_JOBS = r"\bcondor_(?:rm|hold|vacate_job)\b.*(?: -a|\$\{?(?:USER|LOGNAME)|whoami)"
    WATCHES_JOBS = r"\bcondor_(?:q|rm|tail|hold|release|wait|vacate_job|ssh_to_job|qedit)\b"
    SURVEY = r"\bcondor_status\b"
    OWN_WORDS = r"condor|\bslot\d+(?:_\d+)?@|\brequest_(?:gpus|cpus|memory|disk)\b"
    REQUEST_LANGUAGE = "submit"
    SENDS_FILES = True
    ADVERTISES_GPU_MEMORY = True
    CONFINES_JOBS = False
    HAS_PARTITIONS = False
    DRY_RUN_MISSES = "HTCondor's dry run does not check the pool's submit requirements, so those were not tested."
    OLDEST_REHEARSED = "24.0.1"  # earlier ones cannot share a GPU
    REHEARSAL = daemons.REHEARSAL

    traits = staticmethod(versions.traits)
    workers_for = staticmethod(gpu_constraints.workers_for)
    fence = staticmethod(gpu_constraints.fence)
    request_lines = staticmethod(gpu_constraints.request_lines)
    request_options = staticmethod(gpu_constraints.request_options)
    job_lines = staticmethod(site_lines.job_lines)
    reconciled = staticmethod(site_lines.reconciled)
    check_pool = staticmethod(versions.check_pool)
    how_to_read_driver = staticmethod(versions.how_to_read_driver)
    has_request = staticmethod(submit_file.has_request)
    match = staticmethod(matching.match)
    match_example = staticmethod(examples.match_example)
    size_of = staticmethod(submit_file.size_of)
    shell_opened_at = staticmethod(submit_file.shell_opened_at)
    ask = staticmethod(dry_run.ask)
    tag = staticmethod(queue.tag)
    follow = staticmethod(queue.follow)
    history = staticmethod(queue.history)
    remove = staticmethod(queue.remove)
    temporary_refusal = staticmethod(queue.temporary_refusal)
    outside_a_job = staticmethod(queue.outside_a_job)
    people = staticmethod(queue.people)
    as_job = staticmethod(queue.as_job)
    version = staticmethod(queue.version)
    rehearsal_files = staticmethod(daemons.rehearsal_files)


SCHEDULER: Scheduler = _HTCondor()
