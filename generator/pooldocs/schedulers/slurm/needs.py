"""What a request needs of each of its nodes, and in all."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from pooldocs.base.wording import counted
from pooldocs.pool.inventory import Host, Limit, Limits, Memory, Pool
from pooldocs.pool.inventory.limit_wording import gpus_in_words
from pooldocs.schedulers.protocol import Elsewhere, Match, Size
from pooldocs.schedulers.slurm.nodes import count_of
from pooldocs.schedulers.slurm.options import Submission, shown
from pooldocs.schedulers.slurm.request import CPU_OPTIONS, GPU_OPTIONS, MEMORY_OPTIONS, Gpus, Request

PLENTY = 10**12  # stands for an amount that the inventory does not give
_DECIDE_THE_SIZE = ("nodes", "nodelist", "ntasks", "ntasks-per-node", "time", "array", *CPU_OPTIONS, *GPU_OPTIONS)


class Needs:
    """Where Slurm may spread a job in several ways, each amount is the least that the job can do with."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.types = {gres_type for gpus in request.gpus.values() for gres_type in gpus}
        self.fewest, self.most = self._node_range()
        self.tasks_per_node = request.tasks_per_node or (request.tasks if self.most == 1 else 1) or 1
        self.tasks = request.tasks or self.fewest * (request.tasks_per_node or 1)
        self._known_amounts: dict[frozenset[tuple[Limit, int]], dict[Limit, int]] = {}  # by the limits

    def _node_range(self) -> tuple[int, int]:
        request, named = self.request, len(self.request.nodelist)
        fewest, most = request.nodes or (max(named, 1), PLENTY)
        if "gpus" in request.gpus and (request.nodes or named or not request.tasks):  # each node gets one at least
            most = min(most, sum(request.gpus["gpus"].values()))
        elif not (request.nodes or request.tasks):
            most = fewest
        most = min(most, request.tasks or most)  # Slurm drops the nodes that would get no task
        return min(fewest, request.tasks or fewest), most

    def _gpus(self, nodes: int, tasks: int, has_all: bool) -> Gpus:
        needs = dict.fromkeys(self.types, 1)
        times = {"gres": nodes, "gpus-per-node": nodes, "gpus-per-task": tasks, "gpus": int(has_all)}
        for option, gpus in self.request.gpus.items():
            needs |= {gres_type: max(needs[gres_type], count * times[option]) for gres_type, count in gpus.items()}
        return needs

    @cached_property
    def gpus_per_node(self) -> Gpus:
        return self._gpus(1, self.tasks_per_node, self.most == 1)

    def _memory(self, limits: Limits) -> tuple[int, int, int]:
        """Return the job's MiB for each node, CPU and GPU. One that asks for none gets the partition's default."""
        request = self.request
        per_gpu = limits.get(Limit("default_memory_per_gpu"), 0) if self.types else 0
        if set(MEMORY_OPTIONS) & set(request.submission.options) or not request.submission.is_whole:
            return request.memory, request.memory_per_cpu, request.memory_per_gpu
        if per_gpu:
            return 0, 0, per_gpu
        return limits.get(Limit("default_memory"), 0), limits.get(Limit("default_memory_per_cpu"), 0), 0

    def _size(self, nodes: int, tasks: int, gpus: Gpus, limits: Limits) -> tuple[int, Memory]:
        """Return the CPUs and the memory of this many of the job's nodes."""
        request, count = self.request, _total(gpus)
        cpus = max(tasks * request.cpus_per_task, request.cpus_per_gpu * count, request.cpus_per_node * nodes)
        per_node, per_cpu, per_gpu = self._memory(limits)
        return cpus, Memory(per_node * nodes or per_cpu * cpus or per_gpu * count)

    def amounts(self, limits: Limits) -> dict[Limit, int]:
        """Return the job's amount of each thing that a limit can restrict, by the key of that maximum.

        A GPU type is in lower case there. Slurm gives a job more CPUs where its memory for each would be past
        `max_memory_per_cpu`."""
        key = frozenset(limits.items())
        if key not in self._known_amounts:
            self._known_amounts[key] = self._amounts(limits)
        return self._known_amounts[key]

    def _amounts(self, limits: Limits) -> dict[Limit, int]:
        gpus = self._gpus(self.fewest, self.tasks, True)
        cpus_per_node, memory_per_node = self._size(1, self.tasks_per_node, self.gpus_per_node, limits)
        cpus, memory = self._size(self.fewest, self.tasks, gpus, limits)
        per_cpu = limits.get(Limit("max_memory_per_cpu")) or PLENTY
        amounts = {
            Limit("max_nodes"): self.fewest,
            Limit("max_cpus_per_node"): max(cpus_per_node, -(-memory_per_node // per_cpu)),
            Limit("max_cpus"): max(cpus, -(-memory // per_cpu)),
            Limit("max_jobs"): self.request.jobs,
        }
        for key, counts in (("max_gpus", gpus), ("max_gpus_per_node", self.gpus_per_node)):
            amounts |= {Limit(key, name.lower()): count for name, count in counts.items() if name}
            amounts[Limit(key)] = _total(counts)
        if count := _total(gpus):
            amounts |= {Limit("max_cpus_per_gpu"): -(-cpus // count), Limit("min_cpus_per_gpu"): cpus // count}
        stated = {"max_time": self.request.time, "max_memory": memory_per_node, "max_job_memory": memory}
        return amounts | {Limit(key): amount for key, amount in stated.items() if amount}

    def shortfall(self, host: Host, features_are_known: bool, limits: Limits) -> str | None:
        """Return why this node cannot be one of the job's, whatever the others are."""
        wish = self.request.constraint
        if wish and wish.is_for_each_node and features_are_known and not wish.holds(host.features):
            return f"the node lacks the features {shown(wish.text)}"
        return next((reason for _, reason in self.lacks_of(host, limits)), None)

    def lacks_of(self, host: Host, limits: Limits) -> Iterator[tuple[Limit, str]]:
        """Yield each thing of which the node has too little, with the reason."""
        amounts = self.amounts(limits)
        for gres_type, count in self.gpus_per_node.items():
            if (have := count_of(host, gres_type)) < count:
                gpus = gpus_in_words(have, gres_type)
                reason = _too_few(gpus, counted(count)) if have else Elsewhere(f"the node has {gpus}")
                yield Limit("max_gpus_per_node", gres_type), reason
        cpus, memory = amounts[Limit("max_cpus_per_node")], Memory(amounts.get(Limit("max_memory"), 0))
        if cpus > (host.cpus or PLENTY):
            yield Limit("max_cpus_per_node"), _too_few(counted(host.cpus or 0, "CPU"), counted(cpus))
        if memory > (host.memory or PLENTY * PLENTY):
            has_own = set(MEMORY_OPTIONS) & set(self.request.submission.options)
            how = "asks for" if has_own else "by default gets"
            yield Limit("max_memory"), _too_few(f"{host.memory} of memory", str(memory), how)

    def lacks_default_memory(self, host: Host, limits: Limits) -> bool:
        """Return whether the node is too small for the partition's default, which `--mem-per-gpu` replaces."""
        default = limits.get(Limit("default_memory_per_gpu"), 0) * _total(self.gpus_per_node)
        return not self.request.memory_per_gpu and default > (host.memory or PLENTY)

    def room_for_tasks(self, host: Host, limits: Limits) -> int:
        request = self.request
        memory = min(host.memory or PLENTY, limits.get(Limit("max_memory"), PLENTY))
        cpus = min(host.cpus or PLENTY, limits.get(Limit("max_cpus_per_node"), PLENTY))
        cpus = min(cpus, memory // (self._memory(limits)[1] or 1))
        by_gpus = (count_of(host, t) // count for t, count in request.gpus.get("gpus-per-task", {}).items())
        return min(cpus // request.cpus_per_task, request.tasks_per_node or PLENTY, *by_gpus)


def _too_few(has: str, needs: str, how: str = "asks for") -> str:
    return f"a node has only {has}, and the job {how} {needs}"


def _total(gpus: Gpus) -> int:
    return gpus.get(None) or sum(gpus.values())


def size_of(match: Match, pool: Pool) -> Size:
    """Return the most that a request may take. A job that has its nodes to itself takes all their CPUs and GPUs."""
    assert isinstance(match.request, Submission)
    request = Request(replace(match.request, findings=[]), pool.version)
    given, needs = match.request.options, Needs(request)
    amounts = needs.amounts({})
    nodes = request.nodes[1] if request.nodes else needs.fewest
    cpus, gpus = (amounts[Limit(key)] for key in ("max_cpus", "max_gpus"))
    gpus = max(gpus, nodes * amounts[Limit("max_gpus_per_node")])
    if "exclusive" in given:
        hosts = [pool.hosts[name] for name in match.hosts] or pool.hosts
        cpus = max([cpus, *(nodes * (host.cpus or 0) for host in hosts)])
        gpus = max([gpus, *(nodes * len(host.cards) for host in hosts)])
    is_open = any(not given[name].known for name in _DECIDE_THE_SIZE if name in given)
    has_hidden_options = any(finding.kind == "variable-option" for finding in match.request.findings)
    return Size(nodes, cpus, gpus, request.time or None, not (is_open or has_hidden_options))
