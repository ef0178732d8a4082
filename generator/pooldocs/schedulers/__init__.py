"""HTCondor and Slurm behind one protocol."""

from pooldocs.inventory import Pool
from pooldocs.schedulers import htcondor, slurm
from pooldocs.schedulers.protocol import Call, Job, Machine, Match, Scheduler, Unfenceable

SCHEDULERS: dict[str, Scheduler] = {"htcondor": htcondor, "slurm": slurm}

__all__ = ["SCHEDULERS", "Call", "Job", "Machine", "Match", "Scheduler", "Unfenceable", "scheduler_of"]


def scheduler_of(pool: Pool) -> Scheduler:
    return SCHEDULERS[pool.scheduler]
