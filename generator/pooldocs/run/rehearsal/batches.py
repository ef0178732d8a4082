"""Divides walks among rehearsals, and runs those in parallel. Each page gets a fresh pool with its own daemons."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from pooldocs.base.findings import NoAnswer
from pooldocs.base.grouping import grouped
from pooldocs.run import Observer, Result, Stopped, take_walks
from pooldocs.run.rehearsal.environment_sources import EnvironmentSources
from pooldocs.run.rehearsal.host_setup import BaseSystem
from pooldocs.run.rehearsal.obstacles import why_not_rehearsed
from pooldocs.run.rehearsal.pool import Rehearsal
from pooldocs.tutorial import Walk

WALKS_AT_ONCE = 4
WALKS_ON_A_POOL = 12  # each may need a worker of its own


def _must_run_alone(walk: Walk) -> bool:
    """Return whether walks must run one at a time, because an administrator's step changes the pool."""
    return any(action.admin and not getattr(action, "untested", "") for action in walk.actions)


def _batches_of(walks: Sequence[Walk]) -> Iterator[Sequence[Walk]]:
    """Divide one page's walks into the groups that each get a pool.

    A walk that uses the user's computer gets its own, since it copies files to the user's real folders."""
    size = 1 if any(walk.uses_own_computer for walk in walks) else WALKS_ON_A_POOL
    return (walks[start : start + size] for start in range(0, len(walks), size))


def rehearse(
    walks: Sequence[Walk],
    system: BaseSystem,
    observer: Observer,
    sources: EnvironmentSources | None = None,
    stock_intervals: bool = False,
) -> list[Result]:
    """Rehearse pages in parallel, each on its own pool. A page with many walks or several Pythons gets several."""
    sources = sources or EnvironmentSources()

    def not_run(walk: Walk, why: str) -> Result:
        result = Result(walk, Rehearsal.kind, Rehearsal.scope)
        result.mark_not_run(why.rstrip(".\n"))
        observer.finished(result)
        return result

    def on_one_pool(same: Sequence[Walk]) -> list[Result]:
        try:
            observer.check()
            observer.progress(same[0], "starting the pool")
            with Rehearsal(
                system, same[0].pool, same, observer, sources=sources, stock_intervals=stock_intervals
            ) as target:
                # A placeholder for a program cannot tell which walk has started it.
                in_turn = _must_run_alone(same[0]) or target.own_software.has_placeholders
                return take_walks(same, target, 1 if in_turn else WALKS_AT_ONCE)
        except (NoAnswer, Stopped) as problem:
            return [not_run(walk, str(problem)) for walk in same]

    results = {walk: not_run(walk, why) for walk in walks if (why := why_not_rehearsed(walk, sources))}
    possible = [walk for walk in walks if walk not in results]
    alike = grouped(possible, lambda walk: (walk.page, walk.pool, sources.pythons_of(walk)))
    batches = [batch for same in alike for batch in _batches_of(same)]
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)) + 1, 8)) as threads:
        results |= {result.walk: result for batch in threads.map(on_one_pool, batches) for result in batch}
    return [results[walk] for walk in walks]
