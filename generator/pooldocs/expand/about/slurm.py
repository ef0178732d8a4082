"""What the Slurm tutorial says about a request."""

from dataclasses import dataclass
from functools import cached_property

from pooldocs import compat
from pooldocs.base.wording import counted, listed
from pooldocs.expand.about.cards import verdict_cell
from pooldocs.expand.fragments import Fragment, joined, markup
from pooldocs.expand.requests import Requests, fencing
from pooldocs.expand.tables import grid
from pooldocs.inventory import Environment, Model, Partition, Pool
from pooldocs.inventory.values import UNLIMITED
from pooldocs.schedulers.slurm.fences import Fence, best_fence


@dataclass(frozen=True)
class RequestRow:
    name: str
    capability: object
    memory: object
    environments: str
    options: Fragment


@dataclass(frozen=True)
class SlurmRequest:
    pool: Pool
    model: Model
    env: Environment
    _requests: Requests

    @cached_property
    def _fence(self) -> Fence:
        with fencing(self.pool):
            return best_fence(self.pool, self.env, self.model)

    @property
    def names_partition(self) -> bool:
        return bool(self._fence.partitions)

    @property
    def _partitions(self) -> list[Partition]:
        return [self.pool.partitions[name] for name in self._fence.partitions]

    @property
    def only_open(self) -> str:
        """The partitions for `sinfo` to show, if it must be kept from showing others."""
        names = [partition.name for partition in self.pool.partitions if partition.members]
        return ",".join(names) if len(names) < len(self.pool.partitions) else ""

    @property
    def limits(self) -> Fragment | None:
        sentences = []
        for partition in self._partitions:
            limits = [counted(partition.max_gpus, "card")] if partition.max_gpus else []
            if partition.max_time and partition.max_time < UNLIMITED:
                limits.append(partition.max_time.in_words)
            if limits:
                sentences.append(
                    markup("In partition `{}`, a job may ask for at most {}. ", partition.name, listed(limits))
                )
        return joined(sentences) if sentences else None

    @property
    def too_long(self) -> int | None:
        """Minutes that none of the request's partitions allows."""
        longest = max((partition.max_time or UNLIMITED for partition in self._partitions), default=UNLIMITED)
        return longest + 1 if longest < UNLIMITED else None

    @property
    def excludes_nodes(self) -> bool:
        return bool(self._fence.exclude)

    @property
    def requested_type(self) -> str | None:
        return self._fence.gres_type

    @property
    def listed_gres(self) -> str:
        """How the card's entry begins in the `GRES` column of `sinfo`."""
        gres_type = compat.kinds_for(self.env, self.model)[0].gpu.gres
        return f"gpu:{gres_type}:" if gres_type else "gpu:"

    @property
    def models(self) -> list[RequestRow]:
        return [self._row(model) for model in self.pool.models]

    @property
    def environments_table(self) -> Fragment:
        environments = [env for env in self.pool.environments if env.judged]
        headings = ["Card", *(f"{env.name}: {listed(build.title for build in env.judged)}" for env in environments)]
        rows = ([model.name, *(_cell(env, model) for env in environments)] for model in self.pool.models)
        return grid(headings, rows)

    def _row(self, model: Model) -> RequestRow:
        fitting = compat.environments_for(self.pool, model)
        ours = self.env if self.env in fitting else next(iter(fitting), None)
        options = markup("`{}`", self._requests.fence(ours, model))
        environments = listed(fitting, "or") or "none"
        return RequestRow(model.name, model.target or "unknown", model.memory or "unknown", environments, options)


def _cell(env: Environment, model: Model) -> Fragment:
    usable = compat.kinds_for(env, model)
    verdict = compat.fit(env, (usable or model.kinds)[0].gpu)
    if verdict.answer == "yes" and len(usable) < len(model.kinds):
        return markup("runs on some nodes")
    if verdict.fails and verdict.build in env.extensions:
        return markup("**no**: {}", verdict.sentence)
    return verdict_cell(verdict)
