"""What a job needs: how many GPUs of what size, and which of a pool's GPUs meet that."""

from collections import Counter
from typing import NamedTuple

from pooldocs.base.wording import counted
from pooldocs.pool.compat.verdict import kinds_for
from pooldocs.pool.inventory import Environment, Gpu, Kind, Model, Pool
from pooldocs.pool.inventory.values import Memory


class Span(NamedTuple):
    """An amount that a job would like to have, and the least with which it still works."""

    least: int
    wanted: int


class JobSize(NamedTuple):
    """What a job needs on each worker besides GPUs.

    An amount that is None is requested only if the site requires it."""

    cpus: Span | None = None
    ram: Span | None = None  # MiB
    time: Span | None = None  # minutes
    jobs: int = 1  # how many jobs the reader has in the queue at once
    name: str = ""
    interactive: bool = False  # it is started with `srun` or `salloc`


class Demand(NamedTuple):
    cards: int = 1  # on each worker
    memory: Memory | None = None  # the least memory that each GPU must advertise
    nodes: int = 1
    size: JobSize | None = None  # None if the job file states its own
    models: frozenset[str] | None = None  # the names of the only GPU models that it may get

    def __str__(self) -> str:
        cards = counted(self.cards, "whole GPU") if self.is_for_several else "a GPU"
        size = f" with at least {self.memory}" if self.memory else ""
        workers = f"each of {counted(self.nodes, 'worker')}" if self.nodes > 1 else "one worker"
        return f"{cards}{size} on {workers}"

    @property
    def is_for_several(self) -> bool:
        return self.cards * self.nodes > 1

    def accepts(self, gpu: Gpu) -> bool:
        """Return whether a GPU can serve this demand.

        A job for several needs whole GPUs: two shares can be of the same GPU, and a process can use only one MIG
        instance."""
        if self.models is not None and gpu.name not in self.models:
            return False
        return (gpu.is_whole or not self.is_for_several) and gpu.assured_mib >= (self.memory or 0)

    def kinds(self, env: Environment | None, among: Pool | Model) -> list[Kind]:
        return [kind for kind in kinds_for(env, among) if self.accepts(kind.gpu)]

    def hosts(self, env: Environment | None, among: Pool | Model) -> list[str]:
        """Return the hosts that have enough suitable GPUs."""
        counts = Counter(gpu.host for kind in self.kinds(env, among) for gpu in kind.gpus)
        return [host for host, count in counts.items() if count >= self.cards]


ONE_CARD = Demand()
TWO_CARDS = Demand(cards=2)
