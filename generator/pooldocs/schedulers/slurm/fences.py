"""The options that keep a job on the cards where its environment runs: partitions, a GRES type, and nodes to avoid."""

import shlex
from dataclasses import dataclass

from pooldocs import compat
from pooldocs.inventory import Environment, HostGroup, Model, Pool
from pooldocs.languages.host_lists import compress
from pooldocs.languages.values import Written
from pooldocs.schedulers.protocol import Unfenceable
from pooldocs.schedulers.slurm.nodes import job_words, offered, ways_to


@dataclass(frozen=True)
class Fence:
    partitions: tuple[str, ...]
    gres_type: str | None
    exclude: str
    cards: int  # that it admits
    job_words: tuple[str, ...]

    @property
    def options(self) -> list[str]:
        gres = f"gpu:{self.gres_type}:1" if self.gres_type else "gpu:1"
        values = {"partition": ",".join(self.partitions), "gres": gres, "exclude": self.exclude}
        return [*(f"--{name}={shlex.quote(value)}" for name, value in values.items() if value), *self.job_words]


def _asking_for(gres_type: str | None, pool: Pool, wanted: set[object]) -> Fence:
    """Slurm chooses among a node's cards of the type, so a node will do only if all of those are wanted."""
    good: list[tuple[HostGroup, int]] = []
    bad: list[HostGroup] = []
    for alike in pool.identical_hosts:
        cards = [card for card in offered(alike[0]) if gres_type in (None, card.gres)]
        if any(card.traits not in wanted for card in cards):
            bad.append(alike)
        elif cards:
            good.append((alike, len(cards) * len(alike)))
    chosen: list[str] = []
    for alike, _ in good:
        if not set(chosen) & set(alike[0].partitions):
            chosen += ways_to(alike[0], pool)[:1]

    def reached(alike: HostGroup) -> bool:
        return not chosen or bool(set(chosen) & set(alike[0].partitions))

    return Fence(
        tuple(chosen),
        gres_type,
        compress(host.name for alike in filter(reached, bad) for host in alike),
        sum(count for alike, count in good if reached(alike)),
        tuple(job_words(pool)),
    )


def best_fence(pool: Pool, env: Environment | None, model: Model | None) -> Fence:
    """A request names one type or none. This is the one that admits the most cards, with a type where it can."""
    kinds = compat.kinds_for(env, model or pool)
    wanted: set[object] = {kind.gpu.traits for kind in kinds}
    types = dict.fromkeys([*(kind.gpu.gres for kind in kinds if kind.gpu.gres), None])
    best = max((_asking_for(gres_type, pool, wanted) for gres_type in types), key=lambda fence: fence.cards)
    if kinds and not best.cards:
        gpu = kinds[0].gpu
        message = f"No request gets the {gpu.name} on {gpu.host} for certain: Slurm cannot tell it from another card."
        raise Unfenceable(gpu, message, "Give each model on that node a type of its own, in gres.conf and as `gres`.")
    return best


def fence(pool: Pool, env: Environment | None, model: Model | None) -> Written:
    """Options for `srun`, `sbatch` or an `#SBATCH` line, which ask for one card."""
    return Written(" ".join(best_fence(pool, env, model).options), "shell")


def job_lines(pool: Pool, env: Environment | None) -> str:
    return "".join(f"#SBATCH {words}\n" for words in job_words(pool))


def request_lines(pool: Pool, env: Environment | None, model: Model | None) -> str:
    return "".join(f"#SBATCH {option}\n" for option in best_fence(pool, env, model).options)
