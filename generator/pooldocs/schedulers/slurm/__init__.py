"""Implements the `Scheduler` protocol for Slurm."""

from pooldocs.pool.inventory import Pool
from pooldocs.schedulers.protocol import Scheduler, Traits, probe_for_driver
from pooldocs.schedulers.slurm import (
    daemons,
    dry_run_options,
    examples,
    gpu_constraints,
    inventory_checks,
    matching,
    needs,
    nodes,
    queue,
    refusals,
    scripts,
)

_COMMANDS = "sacct sacctmgr salloc sbatch scancel scontrol sinfo squeue srun"


class _Slurm:
    TITLE = "Slurm"
    PARTS_TITLE = ""
    LOGIN = "login node"
    MANAGER = "controller"
    PROGRAM = "scontrol"
    COMMANDS = tuple(_COMMANDS.split())
    LISTS_JOBS = "squeue"
    SUBMITS = "sbatch"
    SUBMITTED = r"Submitted batch job (\d+)"
    REMOVES_OTHER_JOBS = r"\bscancel\b(?!.* -(?:n|-name|-jobname)).* -(?:[uptAqw]|-(?:me|user|part|state|acc|qos|node))"
    WATCHES_JOBS = r"\b(?:squeue|scancel|scontrol|sstat|sattach|sprio)\b|--jobid"
    SURVEY = r"\bsinfo\b|\bscontrol\b.*\bshow +(node|part)"
    OWN_WORDS = r"slurm|\bs(?:batch|run|alloc|queue|acct|control|cancel|info)\b"
    REQUEST_LANGUAGE = "shell"
    SENDS_FILES = False
    ADVERTISES_GPU_MEMORY = False
    CONFINES_JOBS = True
    HAS_PARTITIONS = True
    DRY_RUN_MISSES = "Slurm also accepts some jobs that then wait for ever. Only the inventory's rules find those."
    OLDEST_REHEARSED = "24.05"  # earlier ones cannot be told to do without cgroups
    REHEARSAL = daemons.REHEARSAL

    workers_for = staticmethod(gpu_constraints.workers_for)
    fence = staticmethod(gpu_constraints.fence)
    request_lines = staticmethod(gpu_constraints.request_lines)
    request_options = staticmethod(gpu_constraints.fence)
    job_lines = staticmethod(gpu_constraints.job_lines)
    check_pool = staticmethod(inventory_checks.check_pool)
    how_to_read_driver = staticmethod(probe_for_driver)
    has_request = staticmethod(scripts.has_request)
    match = staticmethod(matching.match)
    match_example = staticmethod(examples.match_example)
    size_of = staticmethod(needs.size_of)
    shell_opened_at = staticmethod(scripts.shell_opened_at)
    ask = staticmethod(dry_run_options.ask)
    tag = staticmethod(queue.tag)
    follow = staticmethod(queue.follow)
    history = staticmethod(queue.history)
    remove = staticmethod(queue.remove)
    temporary_refusal = staticmethod(refusals.temporary_refusal)
    outside_a_job = staticmethod(queue.outside_a_job)
    people = staticmethod(queue.people)
    as_job = staticmethod(queue.as_job)
    version = staticmethod(queue.version)
    rehearsal_files = staticmethod(daemons.rehearsal_files)

    @staticmethod
    def traits(pool: Pool) -> Traits:
        return Traits(
            needs_account=nodes.needs_account(pool), names_accounts=bool(nodes.stated_values(pool, "account"))
        )

    @staticmethod
    def reconciled(text: str, pool: Pool) -> str:
        """Return the script unchanged. `request_lines` writes all of its options, so none is there twice."""
        return text


SCHEDULER: Scheduler = _Slurm()
