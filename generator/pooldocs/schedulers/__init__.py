"""The schedulers behind one protocol, and their registry."""

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, cast, get_args

from pooldocs.pool.inventory import Pool
from pooldocs.pool.inventory.schema import SchedulerName
from pooldocs.schedulers.protocol import Call, Machine, Match, NoRoom, QueuedJob, Scheduler, Setup, Traits, Unfenceable

if TYPE_CHECKING:
    from pooldocs.schedulers.observation import HostReader
    from pooldocs.schedulers.probing import Prober

SCHEDULERS: dict[str, Scheduler] = {
    name: import_module(f"{__name__}.{name}").SCHEDULER for name in get_args(SchedulerName)
}


def scheduler_of(pool: Pool) -> Scheduler:
    return SCHEDULERS[pool.scheduler]


def traits_of(pool: Pool) -> Traits:
    return scheduler_of(pool).traits(pool)


def about_parts(name: str) -> Mapping[str, type]:
    """Return the classes that this scheduler adds to a page's `about`. Each takes pool, model, env and requests."""
    return cast(Mapping[str, type], import_module(f"{__name__}.{name}.about").PARTS)


def host_reader(name: str) -> "HostReader":
    """Import the scheduler's reader of hosts. It is imported late, since building a site does not need it."""
    return cast("HostReader", import_module(f"{__name__}.{name}.hosts"))


def prober_of(pool: Pool) -> "Prober":
    return cast("Prober", import_module(f"{__name__}.{pool.scheduler}.probe"))


def can_work_at_home(pool: Pool) -> bool:
    """Tell whether a job that is submitted from the home folder finds its files."""
    return pool.shared_home or scheduler_of(pool).SENDS_FILES
