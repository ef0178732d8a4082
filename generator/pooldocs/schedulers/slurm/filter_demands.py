"""Finds out what a site's submit filter demands of the jobs in one partition."""

import shlex
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pooldocs.pool.inventory import Host, Limit, Pool
from pooldocs.schedulers.slurm.dry_run import Options
from pooldocs.schedulers.slurm.filter_trials import Change, Trials, changed
from pooldocs.schedulers.slurm.gpu_constraints import options_for_host
from pooldocs.schedulers.slurm.live_cluster import account_for, live_hosts
from pooldocs.schedulers.slurm.nodes import count_of, offered, read_job_lines
from pooldocs.schedulers.slurm.options import options_of
from pooldocs.schedulers.slurm.request import GPU_SPELLINGS, MEMORY_OPTIONS

_WITHOUT_GPU: Change = dict.fromkeys((*GPU_SPELLINGS, "mem-per-gpu", "cpus-per-gpu"))
_OFTEN_REQUIRED = {"nodes": "1", "ntasks": "1", "cpus-per-task": "1", "job-name": "job"}
_SELDOM_REQUIRED = {"ntasks-per-node": "1", "output": "slurm-%j.out", "error": "slurm-%j.err", "comment": "tutorial"}
_IN_THE_SERIES = {
    **{name: value for name, value in (_OFTEN_REQUIRED | _SELDOM_REQUIRED).items() if name != "comment"},
    "array": "0-1",
    "requeue": "",
    "open-mode": "append",
    "signal": "B:USR1@60",
    "dependency": "singleton",
    "kill-on-invalid-dep": "yes",
}
_MORE_CPUS = (2, 4, 6, 8, 12, 16, 24, 32)  # for a filter that wants a number of CPUs for each GPU
_TRIED_ALONE = ("no-requeue", "exclusive")


@dataclass
class FilterDemands:
    """What the filter demands in one partition. Each demand comes with the site's own message."""

    partition: str
    objection: str = ""  # the filter's message that no change overcame, if it accepted no request
    accepted: Options = field(default_factory=dict)  # a small request that the filter lets through
    required: dict[str, tuple[str, str]] = field(default_factory=dict)  # each with a value that was accepted
    refused: dict[str, str] = field(default_factory=dict)
    limits: dict[Limit, tuple[int, str]] = field(default_factory=dict)
    needs_gpu_type: str = ""
    only: tuple[str, str] | None = None  # the one kind of job that it takes


def _request(pool: Pool, partition: str, host: Host, gpu_type: str | None, gpus: int) -> Options:
    """Return the small job that the inventory's rules admit in this partition. It is empty if there is none."""
    arguments = options_for_host(pool, replace(host, partitions=(partition,)), gpu_type, gpus)
    given = read_job_lines([shlex.join(arguments)]).options if arguments else {}
    return {name: word.text for name, word in given.items()}


@dataclass(frozen=True)
class _FirstRequest:
    """A request as the pages would write it, before anything is known of the filter."""

    pool: Pool
    partition: str
    host: Host
    gpu_type: str | None
    options: Options
    trials: Trials

    @property
    def has_gpu(self) -> bool:
        return any(name in self.options for name in GPU_SPELLINGS)

    def admits(self, gpus: int) -> bool:
        return bool(_request(self.pool, self.partition, self.host, self.gpu_type if gpus else None, gpus))

    def respellings(self) -> dict[str, Change]:
        """Return, for each way to ask for the job's memory and GPU, the change that asks in that way."""
        ways = {name: _gpus(name, self.gpu_type) for name in GPU_SPELLINGS if self.has_gpu}
        for old in (name for name in MEMORY_OPTIONS if name in self.options):
            spellings = (name for name in MEMORY_OPTIONS if self.has_gpu or name != "mem-per-gpu")
            ways |= {name: {old: None, name: self.options[old]} for name in spellings}
        return ways

    def changes(self, earlier: Options) -> list[Change]:
        """Return the changes that may make the request acceptable, beginning with what other partitions required."""
        own = {"account": account_for(self.pool, self.partition), "qos": self.pool.default_qos}
        usual = _OFTEN_REQUIRED | {name: str(value) for name, value in own.items() if value}
        rare = _SELDOM_REQUIRED | ({"constraint": self.host.features[0]} if self.host.features else {})
        again = {name: usual.get(name, value) for name, value in earlier.items() if name in usual or name in rare}
        additions = [again, usual, *({name: value} for name, value in (usual | rare).items()), usual | rare]
        new = [{name: value for name, value in each.items() if name not in self.options} for each in additions]
        removals = [{name: None} for name in (*MEMORY_OPTIONS, "job-name", "qos") if name in self.options]
        more_cpus = [{"cpus-per-task": str(count)} for count in _MORE_CPUS if count <= (self.host.cpus or count)]
        return [*new, *self.respellings().values(), *removals, *more_cpus, *self._with_most_memory]

    @property
    def _with_most_memory(self) -> list[Change]:
        """The change for a partition that takes only jobs with much RAM."""
        most = (self.host.memory or 0) // 1024
        return [{"mem": f"{most}G"}] if most and "mem" in self.options else []

    def _least_memory(self, request: Options) -> tuple[int, str]:
        """Return the fewest GiB with which the request is accepted, and the site's message for fewer."""

        def refusal(size: int) -> str:
            return self.trials.refusal(request | {"mem": f"{size}G"})

        least = bisect_left(range(int(request["mem"].removesuffix("G"))), True, 1, key=lambda size: not refusal(size))
        return least, refusal(least - 1) if least > 1 else ""

    def required(self, request: Options) -> dict[str, tuple[str, str]]:
        added = [name for name in request if name not in self.options and name not in self.respellings()]
        sizes = [name for name in ("time", *MEMORY_OPTIONS) if name in request]
        default = ["partition"] if self.pool.partitions[self.partition].default else []
        needed = self.trials.needed(request, [*reversed(added), *sizes, *default])
        return {name: (request[name], message) for name, message in needed}

    def refused(self, request: Options) -> dict[str, str]:
        additions = _IN_THE_SERIES | {"nodelist": self.host.name}
        if other := next((each for each in live_hosts(self.pool) if each is not self.host), None):
            additions["exclude"] = other.name
        settled = {*request, *self.pool.refused_options, *(name.removeprefix("no-") for name in request)}
        found = dict(self.trials.refused(request, {key: each for key, each in additions.items() if key not in settled}))
        for name in (name for name in _TRIED_ALONE if name.removeprefix("no-") not in request and name not in settled):
            found |= self.trials.refused(request, {name: ""})
        for spellings in (MEMORY_OPTIONS, GPU_SPELLINGS):
            if any(name in self.options and name not in request for name in spellings):
                bare, ways = changed(request, dict.fromkeys(spellings)), self.respellings()
                tried = {name: self.trials.refusal(changed(bare, ways[name])) for name in spellings if name in ways}
                found |= {name: message for name, message in tried.items() if message}
        return found

    def other_sizes(
        self, request: Options, first_requests: Sequence["_FirstRequest"]
    ) -> Iterator[tuple[Limit, int, Change]]:
        """Yield the other sizes that the series asks for, each with the limit that holds if it is refused."""
        spelling = next((name for name in GPU_SPELLINGS if name in request), None)
        types = [each.gpu_type for each in first_requests if each.has_gpu and each is not self]
        if spelling:
            yield from ((Limit("max_gpus", name), 0, _gpus(spelling, name)) for name in types if name)
            if self.admits(gpus=0):
                yield Limit("min_gpus"), 1, _WITHOUT_GPU
            if count_of(self.host, self.gpu_type) > 1 and self.admits(gpus=2):
                cpus = {"cpus-per-task": str(2 * int(request["cpus-per-task"]))} if "cpus-per-task" in request else {}
                yield Limit("max_gpus"), 1, {**_gpus(spelling, self.gpu_type, 2), **cpus}
        elif types:
            yield Limit("max_gpus"), 0, _gpus("gres", types[0])
        has_two = sum(self.partition in host.partitions for host in live_hosts(self.pool)) > 1
        if has_two and self.pool.partitions[self.partition].limits.get(Limit("max_nodes")) != 1:
            tasks = {"ntasks": "2"} if "ntasks" in request else {}
            gpus = _gpus("gpus", self.gpu_type, 2) if spelling == "gpus" else {}
            yield Limit("max_nodes"), 1, {"nodes": "2", **tasks, **gpus}

    def demands(self, request: Options, first_requests: Sequence["_FirstRequest"]) -> FilterDemands:
        """Return what can be learned by varying a request that was accepted."""
        demands = FilterDemands(self.partition, required=self.required(request))
        kept = {*self.options, *self.respellings(), *demands.required}
        demands.accepted = request = {name: value for name, value in request.items() if name in kept}
        if {"mem": request.get("mem")} in self._with_most_memory:
            least, message = self._least_memory(request)
            request["mem"] = f"{least}G"
            demands.limits |= {Limit("min_job_memory"): (least * 1024, message)} if message else {}
        cpus = int(request["cpus-per-task"]) if "cpus-per-task" in demands.required else 1
        if cpus > 1:
            limit = Limit("min_cpus_per_gpu" if self.has_gpu else "min_cpus")
            demands.limits[limit] = cpus, demands.required.pop("cpus-per-task")[1]
        if message := self.trials.refusal(_for_srun(request), interactive=True):
            demands.only = "batch", message
        demands.refused = self.refused(request)
        for limit, amount, change in self.other_sizes(request, first_requests):
            if message := self.trials.refusal(changed(request, change)):
                demands.limits[limit] = amount, message
        if self.gpu_type and self.pool.gpu_type != "required":
            spelling = next(name for name in GPU_SPELLINGS if name in request)
            demands.needs_gpu_type = self.trials.refusal(changed(request, _gpus(spelling, None)))
        return demands


def _for_srun(request: Options) -> Options:
    return {name: value for name, value in request.items() if name in options_of("srun")}


def _gpus(spelling: str, gpu_type: str | None, count: int = 1) -> Change:
    value = f"{gpu_type}:{count}" if gpu_type else str(count)
    return {**dict.fromkeys(GPU_SPELLINGS), spelling: f"gpu:{value}" if spelling == "gres" else value}


def _first_requests(pool: Pool, partition: str, trials: Trials) -> list[_FirstRequest]:
    """Return a request for each GPU type, and then one without a GPU, as far as the inventory's rules admit them."""
    hosts = [host for host in live_hosts(pool) if partition in host.partitions]
    ways = {(gpu.gres, 1): host for host in hosts for gpu in offered(host)}
    if hosts:
        ways[None, 0] = hosts[0]
    requests = (
        _FirstRequest(pool, partition, host, gpu_type, _request(pool, partition, host, gpu_type, gpus), trials)
        for (gpu_type, gpus), host in ways.items()
    )
    return [first for first in requests if first.options]


def demands_in(pool: Pool, partition: str, trials: Trials, earlier: Options) -> FilterDemands | None:
    """Return what the filter demands in a partition, or None if the inventory's rules admit no job there.

    `earlier` has the options that other partitions required. Raises NoMoreTrials."""
    first_requests, objections = _first_requests(pool, partition, trials), list[str]()
    for first in first_requests:
        objection, changes = trials.refusal(first.options), first.changes(earlier)
        if request := trials.accepted(first.options, changes[:2] if objection in objections else changes):
            return first.demands(request, first_requests)
        objections.append(objection)
    if first_requests and not trials.refusal(_for_srun(first_requests[0].options | earlier), interactive=True):
        return FilterDemands(partition, only=("interactive", objections[0]))
    return FilterDemands(partition, trials.last_complaint) if objections else None
