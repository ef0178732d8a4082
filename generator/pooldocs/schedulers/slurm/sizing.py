"""Writes the options of one job for one route, with its time, memory and CPUs fitted to the limits there."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pooldocs.languages.shell.scanner import Word
from pooldocs.pool.compat import Demand, JobSize, Span
from pooldocs.pool.inventory import Host, Limit
from pooldocs.pool.inventory.values import UNLIMITED
from pooldocs.schedulers.protocol import NoRoom
from pooldocs.schedulers.slurm.limit_checks import broken_limit
from pooldocs.schedulers.slurm.needs import Needs
from pooldocs.schedulers.slurm.options import Submission
from pooldocs.schedulers.slurm.request import CPU_OPTIONS, GPU_SPELLINGS, MEMORY_OPTIONS, Request
from pooldocs.schedulers.slurm.routes import Route

_TASK_SPELLINGS = ("ntasks-per-node", "ntasks")
FILLED_IN = (
    "partition",
    "qos",
    "account",
    "nodes",
    "time",
    "job-name",
    *GPU_SPELLINGS,
    *_TASK_SPELLINGS,
    *CPU_OPTIONS,
    *MEMORY_OPTIONS,
)
"""The options for which the pages can find a value, where a site requires them."""

_IF_REQUIRED = {"cpus": Span(1, 1), "ram": Span(1, 4096), "time": Span(1, 60)}


class FittedJob(NamedTuple):
    route: Route
    placing: dict[str, str]  # the options that say which nodes and GPUs it needs, by their long names
    sizing: dict[str, str]
    needs: Needs
    is_cut: bool  # it gets less than it wanted

    def fits(self, host: Host) -> bool:
        pool = self.route.pool
        return not self.needs.shortfall(host, any(each[0].features for each in pool.identical_hosts), self.route.limits)


def _spelling(spellings: Sequence[str], route: Route) -> str | None:
    """Choose among options that say one thing. There is none where a job line says it, or the site refuses all."""
    if any(name in route.given for name in spellings):
        return None
    allowed = (name for name in spellings if name not in route.pool.refused_options)
    return min(allowed, key=lambda name: name not in route.required_options, default=None)


def _megabytes(mib: int) -> str:
    return f"{mib // 1024}G" if mib % 1024 == 0 else f"{mib}M"


class _Fitter:
    def __init__(self, route: Route, demand: Demand, gres_type: str | None, hosts: Sequence[Host]) -> None:
        self.route, self.demand, self.gres_type, self.hosts = route, demand, gres_type, hosts
        self.given, self.is_cut = route.given, False

    def option(self, spellings: Sequence[str], values: Mapping[str, object], wanted: object) -> dict[str, str]:
        """Return one of these options with its value, if the job wants it or the site requires it."""
        name = _spelling([name for name in spellings if name in values or name in self.given], self.route)
        return {name: str(values[name])} if name and (wanted or name in self.route.required_options) else {}

    def placing(self) -> dict[str, str]:
        demand, route = self.demand, self.route
        typed = f"{self.gres_type}:" if self.gres_type else ""
        gpus = {"gres": f"gpu:{typed}{demand.cards}", "gpus-per-node": f"{typed}{demand.cards}"}
        gpus["gpus"] = f"{typed}{demand.cards * demand.nodes}"
        tasks = {"ntasks-per-node": 1, "ntasks": demand.nodes}
        return {
            **({"qos": str(route.qos)} if route.names_qos else {}),
            **self.option(["nodes"], {"nodes": demand.nodes}, demand.is_for_several),
            **(self.option(GPU_SPELLINGS, gpus, True) if demand.cards else {}),
            **self.option(_TASK_SPELLINGS, tasks, demand.size and demand.nodes > 1),
        }

    def limit(self, key: str, shared_by: int = 1) -> int:
        """Return one node's share of a limit."""
        value = self.route.limits.get(Limit(key))
        if Limit(key).is_minimum:
            return -(-(value or 0) // shared_by)
        return UNLIMITED if value is None else value // shared_by

    def on_enough_hosts(self, amounts: Sequence[int | None]) -> int:
        """Return the most that each of the job's nodes can have."""
        return sorted((amount or UNLIMITED for amount in amounts), reverse=True)[: self.demand.nodes][-1]

    def within(self, span: Span | None, kind: str, least: int, most: int) -> int:
        """Return the amount to ask for. If it is past the limit, the judgement of the whole request says so."""
        needed, wanted = span or _IF_REQUIRED[kind]
        amount = max(min(max(wanted, least), most), needed)
        self.is_cut |= span is not None and amount < wanted
        return int(amount)

    def sizing(self, size: JobSize) -> dict[str, str]:
        nodes, gpus = self.demand.nodes, self.demand.cards
        most_cpus = min(self.limit("max_cpus_per_node"), self.limit("max_cpus", nodes))
        most_cpus = min(most_cpus, self.on_enough_hosts([host.cpus for host in self.hosts]))
        most_cpus = min(most_cpus, self.limit("max_cpus_per_gpu") * gpus or UNLIMITED)
        per_cpu = max(self.limit("max_memory_per_cpu"), 1)
        most_ram = min(self.limit("max_memory"), self.limit("max_job_memory", nodes), per_cpu * most_cpus)
        most_ram = min(most_ram, self.on_enough_hosts([host.memory for host in self.hosts]))
        least_ram = self.limit("min_job_memory", nodes)
        ram = self.within(size.ram, "ram", least_ram, most_ram)
        least_cpus = max(
            self.limit("min_cpus", nodes), self.limit("min_cpus_per_gpu") * gpus, -(-ram // per_cpu) if size.ram else 1
        )
        cpus = self.within(size.cpus, "cpus", least_cpus, most_cpus)
        cpu_values = {"cpus-per-task": cpus} | ({"cpus-per-gpu": -(-cpus // gpus)} if gpus else {})
        ram_values = {"mem": _megabytes(ram), "mem-per-cpu": _megabytes(ram // cpus)}
        ram_values |= {"mem-per-gpu": _megabytes(ram // gpus)} if gpus else {}
        # Slurm 22.05 holds a node to the partition's default for each GPU even if the job has `--mem`.
        default = self.route.limits.get(Limit("default_memory_per_gpu"), 0) * gpus
        must_replace = any(default > (host.memory or UNLIMITED) for host in self.hosts)
        per_node, for_cpu = (
            self.route.limits.get(Limit(key), 0) for key in ("default_memory", "default_memory_per_cpu")
        )
        needs_own = must_replace or least_ram or (default or per_node or for_cpu * cpus) > most_ram
        ram_options = ("mem-per-gpu", *MEMORY_OPTIONS) if must_replace else MEMORY_OPTIONS
        return {
            **self.option(CPU_OPTIONS, cpu_values, size.cpus or cpus > 1),
            **self.option(ram_options, ram_values, size.ram or needs_own),
            **self.option(["time"], {"time": self.within(size.time, "time", 1, self.limit("max_time"))}, size.time),
        }

    def contradiction(self, needs: Needs) -> str | None:
        """Return the job line that leaves the job less than it needs, if there is one."""
        size, amounts = self.demand.size or JobSize(), needs.amounts(self.route.limits)
        fixed: dict[tuple[str, ...], bool] = {("nodes", "ntasks"): needs.fewest != self.demand.nodes}
        for options, span, key in (
            (CPU_OPTIONS, size.cpus, "max_cpus_per_node"),
            (MEMORY_OPTIONS, size.ram, "max_memory"),
            (("time",), size.time, "max_time"),
        ):
            fixed[options] = bool(span and amounts.get(Limit(key), span.least) < span.least)
        names = (name for options, is_wrong in fixed.items() if is_wrong for name in options if name in self.given)
        if name := next(names, None):
            return f"every job there must have `--{name}={self.given[name].text}`, and this one needs more"
        if not self.demand.cards and set(GPU_SPELLINGS) & set(self.route.required_options):
            return "the cluster takes no job without a GPU there"
        if needs.fewest != self.demand.nodes or (self.demand.cards and not needs.types):
            return "the cluster refuses the options that ask for its nodes or GPUs"
        return None


def fitted(route: Route, demand: Demand, gres_type: str | None, hosts: Sequence[Host]) -> FittedJob:
    """Return the job for one route. `hosts` are the nodes there that have the job's GPUs. Raises NoRoom."""
    if route.partition and route.partition.refuses_kind(bool(demand.size and demand.size.interactive)):
        raise NoRoom(f"partition {route.partition} takes only {route.partition.only} jobs")
    fitter = _Fitter(route, demand, gres_type, hosts)
    placing, sizing = fitter.placing(), fitter.sizing(demand.size or JobSize())
    options = {name: Word(value, 1) for name, value in (placing | sizing).items()} | route.given
    request = Request(Submission("sbatch", "", 1, options, is_fragment=True), route.pool.version)
    request.jobs = demand.size.jobs if demand.size else 1
    needs = Needs(request)
    job = FittedJob(route, placing, sizing, needs, fitter.is_cut)
    if reason := fitter.contradiction(needs) or broken_limit(needs, route.partition, route.qos):
        raise NoRoom(reason)
    if sum(map(job.fits, hosts)) < demand.nodes:
        small = next(host for host in hosts if not job.fits(host))
        raise NoRoom(needs.shortfall(small, True, route.limits))
    return job
