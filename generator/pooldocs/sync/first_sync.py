"""The first sync of a new site, whose inventory names a scheduler only as an example."""

from collections.abc import Callable
from contextlib import suppress

from pooldocs.base.findings import NoAnswer
from pooldocs.schedulers import SCHEDULERS
from pooldocs.schedulers.observation import Observation
from pooldocs.sync.draft import Draft
from pooldocs.sync.sources import ask_pool, installed_schedulers


def is_new(draft: Draft) -> bool:
    pool, *others = draft.inventory.pools
    return not (others or pool.hosts or pool.version or pool.updated)


def ask(draft: Draft, chosen: str | None, seconds: float) -> Observation:
    """Ask the scheduler that the user chose, or else the first that is installed and answers. Raises NoAnswer."""
    stated = draft.inventory.pools[0].scheduler
    installed = installed_schedulers()
    first, *others = [chosen] if chosen else sorted(installed, key=lambda name: name != stated) or [stated]
    try:
        return ask_pool(first, seconds)
    except NoAnswer:
        for name in others:
            with suppress(NoAnswer):
                return ask_pool(name, seconds)
        raise


def with_scheduler(draft: Draft, observation: Observation, say: Callable[[str], None]) -> Draft:
    """Return the inventory with the scheduler that answered."""
    pool, name = draft.inventory.pools[0], observation.scheduler
    if name is None or name == pool.scheduler:
        return draft
    say(f"Pool {pool.name} has no hosts yet, and is taken to run {SCHEDULERS[name].TITLE}.")
    return draft.edited([(("pools", pool.name, "scheduler"), name)])
