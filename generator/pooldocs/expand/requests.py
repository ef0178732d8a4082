"""Fences and request lines, as a template gets them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pooldocs.base.cache import Cache
from pooldocs.base.findings import BadInput
from pooldocs.inventory import Environment, Model, Pool
from pooldocs.languages.values import Written
from pooldocs.schedulers import Scheduler, Unfenceable, scheduler_of


@contextmanager
def fencing(pool: Pool) -> Iterator[Scheduler]:
    """Inside, a card that cannot be fenced off is a finding at its line of the inventory."""
    try:
        yield scheduler_of(pool)
    except Unfenceable as problem:
        raise BadInput(problem.finding(pool)) from None


@dataclass(frozen=True)
class Requests:
    """`pool` is the one meant where a template names none."""

    pool: Pool
    cache: Cache

    def fence(self, env: Environment | None, model: Model | None = None, pool: Pool | None = None) -> Written:
        pool = pool or self.pool
        with fencing(pool) as scheduler:
            return self.cache.call(scheduler.fence, pool, env, model)

    def lines(self, env: Environment | None, model: Model | None = None, pool: Pool | None = None) -> Written:
        pool = pool or self.pool
        with fencing(pool) as scheduler:
            lines = self.cache.call(scheduler.request_lines, pool, env, model)
        return Written(lines.rstrip("\n"), scheduler.REQUEST_LANGUAGE)

    def job_lines(self, env: Environment | None) -> Written:
        scheduler = scheduler_of(self.pool)
        return Written(scheduler.job_lines(self.pool, env).rstrip("\n"), scheduler.REQUEST_LANGUAGE)
