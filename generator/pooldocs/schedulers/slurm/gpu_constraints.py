"""Chooses the options that get a job started where its environment runs: partitions, a QOS, a GPU type and a size."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pooldocs.base.wording import counted
from pooldocs.languages.host_lists import compress
from pooldocs.languages.values import Written
from pooldocs.pool.compat import ONE_CARD, Demand, JobSize, Span
from pooldocs.pool.inventory import Environment, Host, HostGroup, Model, Pool
from pooldocs.pool.inventory.values import Minutes
from pooldocs.schedulers.protocol import NoRoom, Unfenceable
from pooldocs.schedulers.slurm.nodes import count_of, offered
from pooldocs.schedulers.slurm.options import options_of
from pooldocs.schedulers.slurm.request import LOG_OPTIONS
from pooldocs.schedulers.slurm.routes import Route, open_routes
from pooldocs.schedulers.slurm.sizing import FittedJob, fitted

SMALL_JOB = JobSize(ram=Span(64, 512), time=Span(1, 10))


def directives(options: Iterable[str]) -> str:
    return "".join(f"#SBATCH {option}\n" for option in options)


@dataclass(frozen=True)
class Fence:
    """A request that the cluster's rules admit, and that reaches only the nodes and GPUs that the job may use."""

    jobs: tuple[FittedJob, ...]  # the same job on each of its routes, the preferred one first
    demand: Demand
    gres_type: str | None
    exclude: str
    nodes: tuple[HostGroup, ...]  # all the nodes that it admits

    @property
    def routes(self) -> list[Route]:
        return [job.route for job in self.jobs]

    @property
    def partitions(self) -> list[str]:
        return [route.partition.name for route in self.routes if route.partition]

    @property
    def workers(self) -> list[Host]:
        """Return one set of nodes that the job can get."""
        reached = (host for alike in self.nodes if self.routes[0].leads_to(alike[0]) for host in alike)
        return [host for host, _ in zip(reached, range(self.demand.nodes), strict=False)]

    @property
    def gpu_count(self) -> int:
        return sum(count_of(alike[0], self.gres_type) * len(alike) for alike in self.nodes)

    def options(self, in_script: bool = False, sized: bool = True) -> list[str]:
        """Return the options, quoted for the shell. A script spells its time out, and a command line gives minutes.

        A job with a size omits the job lines that would move its output, since its page reads that output. On a
        command line it also omits the job lines that `srun` does not accept."""
        job, size = self.jobs[0], self.demand.size
        pool, sizing = job.route.pool, dict(job.sizing if size and sized else {})
        if in_script and "time" in sizing:
            sizing["time"] = str(Minutes(sizing["time"]))
        name = (size.name or "job" * ("job-name" in job.route.required_options)) if size and sized else ""
        chosen = {"job-name": name, "partition": ",".join(self.partitions), **job.placing, "exclude": self.exclude}
        unusable = {*LOG_OPTIONS, *(() if in_script else options_of("sbatch") - options_of("srun"))}
        left_out = {*pool.refused_options, *job.route.given}

        def spelt(values: dict[str, str]) -> list[str]:
            return [f"--{key}={shlex.quote(value)}" for key, value in values.items() if value and key not in left_out]

        return [*spelt(chosen), *job.route.job_words(unusable if size else ()), *spelt(sizing)]


class _Search:
    """Collects the requests that are possible, and the reasons why others are not."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.routes = pool, open_routes(pool)
        self.reasons: list[str] = []

    def _jobs(self, good: Sequence[HostGroup], demand: Demand, gres_type: str | None) -> Iterator[FittedJob]:
        """Yield the job as each partition would take it, with the best QOS for it there."""
        served: set[object] = set()
        for route in self.routes:
            hosts = [host for alike in good if route.leads_to(alike[0]) for host in alike[: demand.nodes]]
            if route.partition in served or len(hosts) < demand.nodes:
                continue
            if demand.cards and not gres_type and self._wants_type(route, hosts):
                continue
            try:
                job = fitted(route, demand, gres_type, hosts)
            except NoRoom as problem:
                self.reasons.append(str(problem))
            else:
                served |= set() if job.is_cut else {route.partition}
                yield job

    def _wants_type(self, route: Route, hosts: Sequence[Host]) -> bool:
        """Tell whether the job must name a GPU type. Without one, it would evade the limits of a type."""
        is_typed = self.pool.gpu_type == "required" or any(limit.gpu_type for limit in route.limits)
        return is_typed and any(gpu.gres for host in hosts for gpu in host.cards)

    def fence(
        self, good: Sequence[HostGroup], bad: Sequence[HostGroup], demand: Demand, gres_type: str | None = None
    ) -> Fence | None:
        """Return the best request for the `good` nodes that keeps off the `bad` ones."""
        has_filter = self.pool.qos or self.pool.required_options or self.pool.refused_options or self.pool.account
        may_list = demand.cards and not (demand.size and has_filter)  # many filters refuse a list of partitions
        chosen: list[FittedJob] = []
        nodes: list[HostGroup] = []
        for job in sorted(self._jobs(good, demand, gres_type), key=_preference):
            if "exclude" in self.pool.refused_options and any(job.route.leads_to(alike[0]) for alike in bad):
                self.reasons.append("the cluster refuses `--exclude`, which the job needs to keep off other nodes")
                continue
            more = [each for each in good if each not in nodes and job.route.leads_to(each[0]) and job.fits(each[0])]
            if more and (not chosen or (may_list and _terms(job) == _terms(chosen[0]))):
                chosen, nodes = [*chosen, job], [*nodes, *more]
        if not chosen:
            return None
        reached = (each for each in bad if any(job.route.leads_to(each[0]) for job in chosen))
        exclude = compress(host.name for alike in reached for host in alike)
        return Fence(tuple(chosen), demand, gres_type, exclude, tuple(nodes))

    def for_gpus(self, gres_type: str | None, wanted: set[object], demand: Demand) -> Fence | None:
        """Return the best request for the wanted GPUs. A node counts only if all its GPUs of this type are wanted."""
        good, bad = [], []
        for alike in self.pool.identical_hosts:
            gpus = [gpu for gpu in offered(alike[0]) if gres_type in (None, gpu.gres)]
            if any(gpu.traits not in wanted for gpu in gpus):
                bad.append(alike)
            elif len(gpus) >= demand.cards:
                good.append(alike)
        if good and not any(route.leads_to(alike[0]) for route in self.routes for alike in good):
            self.reasons.append("no partition with such nodes is open to ordinary users")
        return self.fence(good, bad, demand, gres_type)


def _preference(job: FittedJob) -> tuple[object, ...]:
    return job.route.obstacles, job.is_cut, job.route.drawbacks


def _terms(job: FittedJob) -> tuple[object, ...]:
    """Return what must be equal in several partitions for one request to name them all."""
    return job.placing, job.sizing, job.route.job_words(), job.route.required_options, job.route.obstacles


def best_fence(pool: Pool, env: Environment | None, model: Model | None, demand: Demand = ONE_CARD) -> Fence:
    """Return the most open request, and among those the one that admits most GPUs. It has a type where it can.

    Raises NoRoom or Unfenceable."""
    search, kinds = _Search(pool), demand.kinds(env, model or pool)
    wanted: set[object] = {kind.gpu.traits for kind in kinds}
    types = dict.fromkeys([*(kind.gpu.gres for kind in kinds if kind.gpu.gres), None])
    if fences := list(filter(None, (search.for_gpus(gres_type, wanted, demand) for gres_type in types))):
        return min(fences, key=lambda fence: (_preference(fence.jobs[0])[:2], -fence.gpu_count))
    if kinds and not (search.reasons or demand.is_for_several):
        gpu = kinds[0].gpu
        message = f"No request gets the {gpu.name} on {gpu.host} for certain: Slurm cannot tell it from another GPU."
        raise Unfenceable(gpu, message, "Give each model on that node a type of its own, in gres.conf and as `gres`.")
    lacking = f"no partition has {counted(demand.nodes, 'node')} with {counted(demand.cards, 'such GPU')}"
    raise NoRoom(next(iter(search.reasons), lacking))


def cpu_fence(pool: Pool, env: Environment | None, size: JobSize) -> Fence:
    """Return the request of a job that needs no GPU. Raises NoRoom.

    It keeps off the GPU nodes if it can, and takes a GPU only where the cluster admits no job without one."""
    search, arch = _Search(pool), env.arch if env else pool.arch
    fitting = [alike for alike in pool.identical_hosts if alike[0].arch == arch] or list(pool.identical_hosts)
    others = [alike for alike in pool.identical_hosts if alike not in fitting]
    with_gpus = [alike for alike in fitting if alike[0].cards]
    choices = [([alike for alike in fitting if not alike[0].cards], others + with_gpus), (fitting, others)]
    for good, bad in choices:
        if found := search.fence(good or [HostGroup([Host("")])] * (not pool.hosts), bad, Demand(0, size=size)):
            return found
    with suppress(NoRoom, Unfenceable):
        return best_fence(pool, env, None, Demand(size=size))
    raise NoRoom(next(iter(search.reasons), "no partition is open to ordinary users"))


def options_for_host(
    pool: Pool, host: Host, gpu_type: str | None = None, gpus: int = 0, interactive: bool = False
) -> list[str] | None:
    """Return the arguments of a small, short job that the rules admit on this node, but for `--nodelist`."""
    found = _Search(pool).fence(
        [HostGroup([host])], [], Demand(gpus, size=SMALL_JOB._replace(interactive=interactive)), gpu_type
    )
    return shlex.split(" ".join(replace(found, jobs=found.jobs[:1]).options())) if found else None


def workers_for(pool: Pool, env: Environment | None, model: Model | None, demand: Demand) -> list[Host]:
    with suppress(NoRoom, Unfenceable):
        return best_fence(pool, env, model, demand).workers
    return []


def fence(pool: Pool, env: Environment | None, model: Model | None, demand: Demand = ONE_CARD) -> Written:
    """Return options for `srun`, `sbatch` or an `#SBATCH` line."""
    return Written(" ".join(best_fence(pool, env, model, demand).options()), "shell")


def job_lines(pool: Pool, env: Environment | None) -> str:
    return directives(Route(pool, None, None).job_words())


def request_lines(pool: Pool, env: Environment | None, model: Model | None, demand: Demand = ONE_CARD) -> str:
    return directives(best_fence(pool, env, model, demand).options(in_script=True))
