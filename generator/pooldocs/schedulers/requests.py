"""The functions that give a template GPU constraints and the lines of a request."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from pooldocs.base.cache import Cache
from pooldocs.base.findings import BadInput, Mistake
from pooldocs.languages.values import Written
from pooldocs.pool.compat import ONE_CARD, Demand, JobSize, Span
from pooldocs.pool.inventory import Environment, Host, Model, Pool, values
from pooldocs.pool.inventory.values import Memory
from pooldocs.schedulers import Unfenceable, scheduler_of

T = TypeVar("T")


@contextmanager
def fencing(pool: Pool) -> Iterator[None]:
    """Report a GPU that no constraint can avoid at its line of the inventory."""
    try:
        yield
    except Unfenceable as problem:
        raise BadInput(problem.finding(pool)) from None


def _parsed(name: str, value: object, parse: Callable[[str], int]) -> int:
    try:
        return value if isinstance(value, Memory) else parse(str(value))
    except ValueError as problem:
        raise Mistake(f"`{name}` is {value!r}.", str(problem)) from None


def _span(name: str, value: object, parse: Callable[[str], int]) -> Span | None:
    """Parse an argument that is one amount, or a list of the least and the wanted amount."""
    if value is None:
        return None
    amounts = [_parsed(name, each, parse) for each in (value if isinstance(value, list | tuple) else [value])]
    if len(amounts) not in (1, 2) or not 0 < amounts[0] <= amounts[-1]:
        raise Mistake(f"`{name}` is {value!r}.", "Give one amount above 0, or a list of the least and the wanted one.")
    return Span(amounts[0], amounts[-1])


def size_of(
    *,
    cpus: object = None,
    ram: object = None,
    time: object = None,
    jobs: int = 1,
    name: str = "",
    interactive: bool = False,
) -> JobSize:
    return JobSize(
        _span("cpus", cpus, values.whole_number),
        _span("ram", ram, values.memory_limit),
        _span("time", time, values.time_limit),
        _parsed("jobs", jobs, values.whole_number),
        str(name),
        bool(interactive),
    )


def demand_of(*, cards: int = 1, memory: object = None, nodes: int = 1, **size: Any) -> Demand:
    if type(cards) is not int or type(nodes) is not int or min(cards, nodes) < 1:
        raise Mistake("`cards` and `nodes` are counts.", "Give a whole number from 1.")
    least = None if memory is None else Memory(_parsed("memory", memory, values.memory))
    return Demand(cards, least, nodes, size_of(**size) if size else None)


def _refuse_unmet(pool: Pool, env: Environment | None, model: Model | None, demand: Demand) -> None:
    """Raise Mistake if no job can get these GPUs. If the request gives its size, its tab is left out instead."""
    if (
        demand._replace(models=None) == ONE_CARD
        or demand.size
        or scheduler_of(pool).workers_for(pool, env, model, demand)
    ):
        return
    among = "".join([f", of the model {model}" if model else "", f", for environment {env}" if env else ""])
    fix = "Ask for less, or guard this with {% if workers_for(...) %}, which takes the same arguments."
    raise Mistake(f"No job of pool {pool} can be sure of {demand}{among}.", fix)


@dataclass(frozen=True)
class Requests:
    """The requests of one page. `pool` is the default pool, and `asked` has the arguments of `demand_of`."""

    pool: Pool
    cache: Cache
    only_models: frozenset[str] | None = None  # the GPU models of `pool` that the page is for

    def _demand(self, pool: Pool, asked: dict[str, Any]) -> Demand:
        return demand_of(**asked)._replace(models=self.only_models if pool is self.pool else None)

    def workers(
        self, env: Environment | None, model: Model | None = None, pool: Pool | None = None, **asked: Any
    ) -> list[Host]:
        pool = pool or self.pool
        return self.cache.call(scheduler_of(pool).workers_for, pool, env, model, self._demand(pool, asked))

    def _written(
        self, write: Callable[..., T], pool: Pool, env: Environment | None, model: Model | None, asked: dict[str, Any]
    ) -> T:
        """Return what one of the scheduler's functions writes for this request."""
        demand = self._demand(pool, asked)
        _refuse_unmet(pool, env, model, demand)
        with fencing(pool):
            return self.cache.call(write, pool, env, model, demand)

    def fence(
        self, env: Environment | None, model: Model | None = None, pool: Pool | None = None, **asked: Any
    ) -> Written:
        pool = pool or self.pool
        return self._written(scheduler_of(pool).fence, pool, env, model, asked)

    def lines(
        self, env: Environment | None, model: Model | None = None, pool: Pool | None = None, **asked: Any
    ) -> Written:
        pool = pool or self.pool
        scheduler = scheduler_of(pool)
        lines = self._written(scheduler.request_lines, pool, env, model, asked)
        return Written(lines.rstrip("\n"), scheduler.REQUEST_LANGUAGE)

    def options(
        self, env: Environment | None, model: Model | None = None, pool: Pool | None = None, **asked: Any
    ) -> Written:
        """Return the request as the options of a command that submits a job."""
        pool = pool or self.pool
        return self._written(scheduler_of(pool).request_options, pool, env, model, asked)

    def job_lines(self, env: Environment | None) -> Written:
        scheduler = scheduler_of(self.pool)
        return Written(scheduler.job_lines(self.pool, env).rstrip("\n"), scheduler.REQUEST_LANGUAGE)
