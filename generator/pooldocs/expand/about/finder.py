"""One model on the pool's page: its row in the card finder, and what unfolds below."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from pooldocs import catalog, compat
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import counted, listed
from pooldocs.expand.fragments import Fragment, joined, markup
from pooldocs.expand.requests import Requests
from pooldocs.inventory import Environment, Gpu, Model, Pool

_ANSWERS = {"yes": "runs", "no": "does not run", "unknown": "may or may not run"}


def _figures(values: Iterable[float | None], *, offered: bool = False) -> Fragment:
    """A cell, with its least value for finder.js to sort by. `offered` marks the memory that a job can count on."""
    values = list(values)
    known = sorted(value for value in values if value)
    complete = len(known) == len(values)
    text = listed(known if complete else [*known, "unknown"], "or", most=3)
    template = '{} {: data-value="{}" data-offered }' if offered else '{} {: data-value="{}" }'
    return markup(template, text, f"{known[0]:.10g}" if complete else 0)


@dataclass(frozen=True)
class Paste:
    """The lines that ask for a card."""

    env: Environment | None
    model: Model | None
    lines: Fragment


def paste(pool: Pool, env: Environment | None, model: Model | None, requests: Requests) -> Paste:
    lines = requests.lines(env, model, pool).splitlines()
    return Paste(env, model, markup("\n".join(["{}"] * len(lines)), *lines))


@dataclass(frozen=True)
class Card:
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
        return _figures((gpu.memory for gpu in self._gpus), offered=not self._shared)

    @property
    def advertised_memory(self) -> Fragment | None:
        return _figures((gpu.advertised_memory for gpu in self._gpus), offered=True) if self._shared else None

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
        cards = counted(self.model.count, "instance" if self.model.instance else "card").capitalize()
        generation = f" of the {self.model.generation} generation" if self.model.generation else ""
        archs = {gpu.arch for gpu in self._gpus} - {catalog.ARCH}
        processors = f" Software for it must be built for {listed(sorted(archs))} processors." if archs else ""
        return f"{cards}{generation}, on {listed(self.model.hosts)}.{processors}"

    @property
    def verdicts(self) -> Fragment:
        """A list that says, for each environment, whether it runs here and why."""
        return joined(markup("- {}\n", item) for env in self.pool.environments for item in self._verdicts_on(env))

    @property
    def pastes(self) -> list[Paste]:
        if not any(env.judged for env in self.pool.environments):
            return [paste(self.pool, None, self.model, self._requests)]
        return [paste(self.pool, env, self.model, self._requests) for env in self._environments]

    def _verdicts_on(self, env: Environment) -> Iterator[Fragment]:
        verdicts = {kind: compat.fit(env, kind.gpu) for kind in self.model.kinds}
        for alike in grouped(self.model.kinds, verdicts.__getitem__):
            verdict = verdicts[alike[0]]
            hosts = dict.fromkeys(host for kind in alike for host in kind.hosts)
            where = f" on {listed(hosts, most=3)}" if len(hosts) < len(self.model.hosts) else ""
            template = "Environment `{}` **{}**{}: {}."
            yield markup(template, env.name, _ANSWERS[verdict.answer], where, verdict.sentence)
        for build in env.builds if env in self._environments else ():
            for caveat in compat.caveats_for(build, self.model.capability):
                yield markup("A limit of `{}` on this card: {}.", env.name, caveat.text)
        usable = compat.kinds_for(env, self.model)
        for gap in dict.fromkeys(gap for kind in usable for gap in compat.gaps(env.installed, kind.gpu)):
            yield markup("A limit of `{}` on this card: {}.", env.name, gap.text)
