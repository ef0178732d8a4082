"""One pool on the pool's page. Alike hosts are handled together, so a large pool costs little more than a small one."""

from dataclasses import dataclass
from functools import cached_property

from pooldocs.base.wording import counted, listed, slug
from pooldocs.languages import host_lists
from pooldocs.pool import catalog, compat
from pooldocs.pool.inventory import HostGroup, Kind, Pool
from pooldocs.schedulers import scheduler_of, traits_of
from pooldocs.schedulers.requests import Requests
from pooldocs.series.about import pool_facts
from pooldocs.series.about.diagram import diagram, gpu_counts
from pooldocs.series.about.fact_tables import TABLES
from pooldocs.series.about.finder import FinderRow, MemoryChoice, RequestLines, request_lines, sizes
from pooldocs.series.about.gpus import GpuOffer
from pooldocs.series.about.rules import RuleRow, Rules
from pooldocs.series.about.software import Software
from pooldocs.tutorial.fragments import Fragment, in_a_row, markup, separated
from pooldocs.tutorial.tables import table_of

_MAX_ROWS = 500
_MAX_NAMES = 6  # a row's other host names are folded away


@dataclass(frozen=True)
class WorkerRow:
    """One kind of worker. A column that is empty for the whole pool is None."""

    names: Fragment | str
    partitions: str | None
    features: str | None
    arch: str | None
    cpus: object
    memory: object
    cards: Fragment | None
    driver: str | None


@dataclass(frozen=True)
class ExcludedRow:
    name: str
    hosts: str
    reason: str | None


@dataclass(frozen=True)
class Overview:
    pool: Pool
    _number: int  # its position among the pools
    _requests: Requests

    @property
    def slug(self) -> str:
        return slug(self.pool.name)

    def anchor(self, name: str) -> str:
        """Return the anchor of one of this pool's sections. After the first pool, it ends with the pool's name."""
        return name if self._number == 0 else f"{name}-{self.slug}"

    @property
    def summary(self) -> Fragment:
        date = f" This list dates from {self.pool.updated}." if self.pool.updated else ""
        return markup("Pool `{}` runs {}. It has {}.{}", self.pool.name, self.scheduler, self.size, date)

    @property
    def access(self) -> Fragment:
        return separated(list(pool_facts.access(self.pool)), "\n", "- {}")

    @property
    def storage(self) -> Fragment:
        return table_of(list(TABLES["storage"](self.pool)))

    @property
    def storage_advice(self) -> Fragment:
        return separated(list(pool_facts.storage_advice(self.pool)), " ")

    @property
    def gpu_advice(self) -> Fragment:
        return separated(list(pool_facts.gpu_advice(self.offer)), " ")

    @property
    def demands(self) -> Fragment:
        return separated(list(pool_facts.demands(self.rules)), "\n", "- {}")

    @property
    def environment_advice(self) -> Fragment:
        own = [env.name for env in self.pool.environments if env.launch.own]
        if not own:
            return markup("You install nothing: each environment is ready for your job.")
        others = " The others are ready for your job." if len(own) < len(self.pool.environments) else ""
        return markup(
            "You make your own copy of {} once, before you first use it.{}", in_a_row(own, "`{}`", "or"), others
        )

    @property
    def other_software(self) -> Fragment:
        return separated(list(pool_facts.other_software(self.pool)), "\n", "- {}")

    @property
    def scheduler(self) -> str:
        title = scheduler_of(self.pool).TITLE
        return f"{title} {self.pool.version}" if self.pool.version else title

    @property
    def size(self) -> str:
        if not self.pool.hosts:
            return "no workers yet"
        return f"{counted(len(self.pool.hosts), 'worker')}, with {self.offer.in_numbers} for jobs"

    @property
    def logins(self) -> Fragment:
        return in_a_row(self.pool.logins, "`{}`", "or")

    @property
    def job_lines(self) -> Fragment:
        return in_a_row(self.pool.job_lines, "`{}`")

    @property
    def needs_account(self) -> bool:
        return traits_of(self.pool).needs_account

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.pool)

    @property
    def partitions(self) -> list[RuleRow]:
        return self.rules.partitions

    @property
    def offer(self) -> GpuOffer:
        return GpuOffer(self.pool)

    @cached_property
    def cards(self) -> list[FinderRow]:
        slugs = self.pool.model_slugs
        return [
            FinderRow(self.pool, model, f"card-{self._number}-{slugs[model.name]}", self._requests)
            for model in self.pool.models
        ]

    @property
    def sizes(self) -> list[MemoryChoice]:
        return list(sizes(self.pool, self._requests))

    @property
    def environments(self) -> list[Software]:
        return [Software(self.pool, env) for env in self.pool.environments]

    @property
    def any_card_pastes(self) -> list[RequestLines]:
        """The lines that request any GPU. A pool with one GPU model needs only that model's lines."""
        if len(self.pool.models) < 2:
            return []
        return [
            request_lines(self.pool, env, None, self._requests) for env in compat.environments_for(self.pool, self.pool)
        ]

    @property
    def diagram(self) -> Fragment:
        return diagram(self.pool)

    @property
    def rows_are_shared(self) -> bool:
        return len(self.pool.host_kinds) < len(self.pool.hosts)

    @property
    def workers(self) -> list[WorkerRow]:
        kinds = self.pool.host_kinds[:_MAX_ROWS]
        partitioned = any(hosts[0].partitions for hosts in kinds)
        featured = any(hosts[0].features for hosts in kinds)
        foreign = any(hosts[0].arch != catalog.ARCH for hosts in kinds)
        return [self._worker_row(hosts, partitioned, featured, foreign) for hosts in kinds]

    @property
    def workers_without_row(self) -> list[str]:
        return [name for hosts in self.pool.host_kinds[_MAX_ROWS:] for name in hosts.names]

    @cached_property
    def _excluded(self) -> list[Kind]:
        return [kind for kind in self.pool.kinds if kind.gpu.exclude]

    @property
    def excluded(self) -> list[ExcludedRow]:
        return [ExcludedRow(kind.gpu.name, listed(kind.hosts), kind.gpu.exclude) for kind in self._excluded[:_MAX_ROWS]]

    @property
    def excluded_without_row(self) -> int:
        return sum(len(kind.gpus) for kind in self._excluded[_MAX_ROWS:])

    def _names(self, hosts: HostGroup) -> Fragment | str:
        """Return the hosts' names, as ranges if the inventory has ranges. The full names are folded away for search."""
        has_ranges = any(host.key != host.name for host in hosts)
        shown = listed(host_lists.ranges(hosts.names) if has_ranges else hosts, most=_MAX_NAMES)
        if len(hosts) == 1 or (len(hosts) <= _MAX_NAMES and not has_ranges):
            return shown
        folded = '{} <details class="pd-names"><summary>All {}</summary>{}</details>'
        return markup(folded, shown, f"{len(hosts):,}", ", ".join(hosts.names))

    def _worker_row(self, hosts: HostGroup, partitioned: bool, featured: bool, foreign: bool) -> WorkerRow:
        host = hosts[0]
        cards = separated([text for text, _ in gpu_counts(host)] or ["none"], "<br>")
        return WorkerRow(
            self._names(hosts),
            (listed(self.pool.open_partitions(host)) or "none open to users") if partitioned else None,
            (", ".join(host.features) or "none") if featured else None,
            host.arch if foreign else None,
            host.cpus or "unknown",
            hosts.memory or "unknown",
            cards if self.pool.cards else None,
            (host.driver or "unknown") if host.has_only_nvidia_gpus else None,
        )
