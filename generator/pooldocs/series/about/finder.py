"""The GPU finder on the pool's page: a row for each GPU model, its details, and the lines that request it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from pooldocs.base.findings import BadInput
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import counted, listed
from pooldocs.pool import catalog, compat
from pooldocs.pool.inventory import Environment, Gpu, Model, Pool
from pooldocs.pool.inventory.values import RESERVED, Memory
from pooldocs.schedulers import NoRoom
from pooldocs.schedulers.requests import Requests
from pooldocs.tutorial.fragments import Fragment, joined, markup, separated, with_code

_ANSWERS = {"yes": "runs", "no": "does not run", "unknown": "may or may not run"}


def _offered_gib(gpu: Gpu) -> float:
    """Return the memory that a job gets, rounded as in the table, since a reader types that figure into the filter."""
    return Memory(gpu.advertised_memory or 0).gib


def _figures(values: Iterable[float | None], attributes: object = "") -> Fragment:
    """Return a cell with these figures. It carries the lowest one, by which finder.js sorts."""
    values = list(values)
    known = sorted(value for value in values if value)
    complete = len(known) == len(values)
    text = listed(known if complete else [*known, "unknown"], "or", most=3)
    return markup('{} {: data-value="{}"{} }', text, f"{known[0]:.10g}" if complete else 0, attributes)


def _offered(gpus: Sequence[Gpu]) -> Fragment:
    """Return the cell with the memory that a job gets. It carries the most, by which finder.js filters."""
    most = max(map(_offered_gib, gpus))
    return _figures((gpu.advertised_memory for gpu in gpus), markup(f' data-offered="{most}"'))


@dataclass(frozen=True)
class RequestLines:
    """The lines that request a GPU, or the reason why there are none."""

    env: Environment | None
    model: Model | None
    lines: Fragment | None
    why_none: Fragment | None = None
    is_for_a_size: bool = False
    gib: float | None = None  # the least memory, if the lines ask for only the larger GPUs of a model

    @property
    def subject(self) -> Fragment:
        """What the lines ask for, as the end of a sentence."""
        gpu = "this GPU model" if self.model else "a GPU with this much memory" if self.is_for_a_size else "a GPU"
        if self.gib:
            gpu += f" with at least {self.gib:g} GiB"
        return (
            markup("{} {} `{}`", gpu, "for" if self.model else "that runs", self.env) if self.env else markup("{}", gpu)
        )


def request_lines(
    pool: Pool, env: Environment | None, model: Model | None, requests: Requests, memory: Memory | None = None
) -> RequestLines:
    try:
        lines = requests.lines(env, model, pool, memory=memory, jobs=1).splitlines()  # a size adds required options
    except NoRoom as problem:
        return RequestLines(env, model, None, with_code(str(problem)), bool(memory))
    return RequestLines(env, model, separated(lines, "\n"), None, bool(memory))


def _environments_to_offer(pool: Pool, among: Pool | Model) -> Sequence[Environment | None]:
    return compat.environments_for(pool, among) if any(env.judged for env in pool.environments) else [None]


@dataclass(frozen=True)
class MemoryChoice:
    """One amount of memory that a pool's GPUs offer, and the lines that request at least that much."""

    gib: float
    pastes: list[RequestLines]


def _amounts(gpus: Sequence[Gpu]) -> Iterator[tuple[float, Memory]]:
    """Yield each amount in GiB that these GPUs offer, the smallest first, with a request that admits no smaller one."""
    for gib in sorted({_offered_gib(gpu) for gpu in gpus}):
        assured = min(gpu.assured_mib for gpu in gpus if _offered_gib(gpu) >= gib)
        too_small = [gpu.advertised_memory or 0 for gpu in gpus if _offered_gib(gpu) < gib]
        yield gib, Memory(max(assured, max(too_small, default=0) + 1))


def _lines_for_at_least(
    least: Memory, pool: Pool, environments: Iterable[Environment | None], model: Model | None, requests: Requests
) -> Iterator[RequestLines]:
    for env in environments:
        with suppress(BadInput):  # no constraint can keep jobs off the smaller GPUs
            if requests.workers(env, model, pool, memory=least):
                yield request_lines(pool, env, model, requests, least)


def sizes(pool: Pool, requests: Requests) -> Iterator[MemoryChoice]:
    """Yield each amount, the smallest first. It has no lines if they would also admit a smaller GPU."""
    gpus = [kind.gpu for model in pool.models for kind in model.kinds if kind.gpu.advertised_memory]
    for gib, least in _amounts(gpus):
        yield MemoryChoice(
            gib, list(_lines_for_at_least(least, pool, _environments_to_offer(pool, pool), None, requests))
        )


def larger_sizes(pool: Pool, model: Model, requests: Requests, env: Environment | None = None) -> list[MemoryChoice]:
    """Return each amount that only some GPUs of a model offer, as when the model is divided on some hosts.

    With `env`, only the GPUs on which that environment runs are considered."""
    gpus = [kind.gpu for kind in (compat.kinds_for(env, model) if env else model.kinds)]
    environments = [env] if env else _environments_to_offer(pool, model)
    return [
        MemoryChoice(
            gib, [replace(paste, gib=gib) for paste in _lines_for_at_least(least, pool, environments, model, requests)]
        )
        for gib, least in list(_amounts(gpus))[1:]
    ]


def much_larger_sizes(pool: Pool, model: Model, env: Environment | None, requests: Requests) -> list[MemoryChoice]:
    """Return the larger amounts that a job can ask for, without those that only ECC or the driver make larger."""
    least = min((_offered_gib(kind.gpu) for kind in compat.kinds_for(env, model)), default=0)
    larger = larger_sizes(pool, model, requests, env)
    return [size for size in larger if size.pastes and size.gib * (1 - RESERVED) > least]


@dataclass(frozen=True)
class FinderRow:
    pool: Pool
    model: Model
    anchor: str
    _requests: Requests

    @cached_property
    def _gpus(self) -> list[Gpu]:
        return [kind.gpu for kind in self.model.kinds]

    @cached_property
    def _environments(self) -> list[Environment]:
        return compat.environments_for(self.pool, self.model)

    @property
    def _shared(self) -> bool:
        return any(self.pool.sharings)

    @property
    def link(self) -> Fragment:
        return markup('[{}](#{}) {: data-card="{}" }', self.model.name, self.anchor, self.anchor)

    @property
    def memory(self) -> Fragment:
        return _figures(gpu.memory for gpu in self._gpus) if self._shared else _offered(self._gpus)

    @property
    def advertised_memory(self) -> Fragment | None:
        return _offered(self._gpus) if self._shared else None

    @property
    def jobs_at_once(self) -> Fragment | None:
        return _figures(gpu.sharing.shares for gpu in self._gpus) if self._shared else None

    @property
    def capability(self) -> Fragment:
        if self.model.is_amd:
            return markup('{} {: data-value="0" }', self.model.target or "unknown")
        return _figures([self.model.capability])

    @property
    def count(self) -> Fragment:
        return markup('{} {: data-value="{}" }', f"{self.model.count:,}", self.model.count)

    @property
    def environments(self) -> str | None:
        if not self.pool.environments:
            return None
        names = []
        for env in self._environments:
            verdict = compat.fit(env, compat.kinds_for(env, self.model)[0].gpu)
            names.append(env.name if verdict.answer == "yes" else f"{env.name} (not confirmed)")
        return ", ".join(names) or "none"

    @property
    def summary(self) -> str:
        gpus = counted(self.model.count, "instance" if self.model.instance else "GPU")
        generation = f" of the {self.model.generation} generation" if self.model.generation else ""
        archs = {gpu.arch for gpu in self._gpus} - {catalog.ARCH}
        processors = f" Software for it must be built for {listed(sorted(archs))} processors." if archs else ""
        return f"{gpus[0].upper()}{gpus[1:]}{generation}, on {listed(self.model.hosts)}.{processors}"

    @property
    def verdicts(self) -> Fragment:
        """A list that says whether each environment runs on this GPU model, and why."""
        return joined(markup("- {}\n", item) for env in self.pool.environments for item in self._verdicts_on(env))

    @property
    def pastes(self) -> list[RequestLines]:
        environments = _environments_to_offer(self.pool, self.model)
        return [request_lines(self.pool, env, self.model, self._requests) for env in environments]

    @cached_property
    def larger_sizes(self) -> list[MemoryChoice]:
        return larger_sizes(self.pool, self.model, self._requests)

    @property
    def least_gib(self) -> float:
        """The memory that every GPU of this model offers, or 0 if that is not known."""
        return min(map(_offered_gib, self._gpus))

    def _verdicts_on(self, env: Environment) -> Iterator[Fragment]:
        verdicts = {kind: compat.fit(env, kind.gpu) for kind in self.model.kinds}
        for alike in grouped(self.model.kinds, verdicts.__getitem__):
            verdict = verdicts[alike[0]]
            hosts = dict.fromkeys(host for kind in alike for host in kind.hosts)
            where = f" on {listed(hosts, most=3)}" if len(hosts) < len(self.model.hosts) else ""
            template = "Environment `{}` **{}**{}: {}."
            if env.judged or verdict.fails:  # Nothing is known about an environment without a framework.
                yield markup(template, env.name, _ANSWERS[verdict.answer], where, verdict.sentence)
        builds = env.builds if env in self._environments else ()
        caveats = (caveat for build in builds for caveat in compat.caveats_for(build, self.model.capability))
        gaps = (gap for kind in compat.kinds_for(env, self.model) for gap in compat.gaps(env.installed, kind.gpu))
        for text in dict.fromkeys(each.text for limits in (caveats, gaps) for each in limits):
            yield markup("A limit of `{}` on this GPU: {}.", env.name, text)
