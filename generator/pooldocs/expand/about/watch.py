"""The card that the monitoring tutorial watches."""

from dataclasses import dataclass
from functools import cached_property

from pooldocs import compat
from pooldocs.inventory import Environment, Gpu, Host, Pool


@dataclass(frozen=True)
class Watch:
    pool: Pool
    env: Environment | None

    @cached_property
    def gpu(self) -> Gpu | None:
        """A shared one if there is one, to show contention. No MIG instance, which has no row in `nvidia-smi`."""
        usable = [kind.gpu for kind in compat.kinds_for(self.env, self.pool) if not kind.gpu.instance]
        shared = [card for card in usable if card.sharing]
        return next(iter(shared or usable), None)

    @property
    def host(self) -> Host | None:
        return self.pool.hosts.by_name[self.gpu.host] if self.gpu else None

    @property
    def measured(self) -> bool:
        """Whether a job can take some of the card's memory."""
        return bool(self.gpu and self.env and self.env.torch)

    @property
    def jobs(self) -> int:
        """How many are put on the card."""
        return 2 if self.measured and self.gpu and self.gpu.sharing else 1

    @property
    def twice(self) -> bool:
        return self.jobs == 2

    @property
    def values(self) -> dict[str, object]:
        """For the snippets."""
        return {"host": self.host, "twice": self.twice, "measured": self.measured, "jobs": self.jobs}
