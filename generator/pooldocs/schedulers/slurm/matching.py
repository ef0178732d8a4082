"""Works out which GPUs a batch script or an `srun` command can get, and why each other GPU is refused."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding, errors
from pooldocs.base.wording import counted, listed
from pooldocs.pool.inventory import Gpu, Host, Limit, Limits, Partition, Pool
from pooldocs.pool.inventory.limit_wording import gpus_in_words, memory_rules
from pooldocs.schedulers.protocol import Elsewhere, Match
from pooldocs.schedulers.slurm.doubts import Doubts
from pooldocs.schedulers.slurm.excess import excesses, is_within_limits
from pooldocs.schedulers.slurm.needs import Needs
from pooldocs.schedulers.slurm.nodes import count_of, find_node, forbidden_by, offered
from pooldocs.schedulers.slurm.option_findings import ASK_THE_CLUSTER, OptionFindings
from pooldocs.schedulers.slurm.options import Submission, shown
from pooldocs.schedulers.slurm.policy import Policy
from pooldocs.schedulers.slurm.request import GPU_OPTIONS, MEMORY_OPTIONS, Request
from pooldocs.schedulers.slurm.scripts import read_requests
from pooldocs.schedulers.slurm.steps import check_steps


class _Total(NamedTuple):
    """An amount that the job's nodes must have in total."""

    what: str
    needed: int
    held_by: Callable[[Host], int]


class _Matcher:
    def __init__(self, request: Request, pool: Pool, match: Match, instead: Sequence[str] = ()) -> None:
        """The job is placed in the partitions `instead`, if there are any, whichever it asks for."""
        self.request, self.pool, self.match, self.file = request, pool, match, request.submission.file
        self.needs = Needs(request)
        self.partitions, self.policy = list(pool.partitions.by_name), Policy(self.needs, pool)
        self.option_findings = OptionFindings(self.policy)
        self.doubts = Doubts(self.option_findings)
        default = None if request.submission.is_fragment else pool.default_partition  # its reader may add one
        self.asked = (
            instead
            or request.partitions
            or ([default.name] if default and "partition" not in request.submission.options else [])
        )
        self.has_features = any(alike[0].features for alike in pool.identical_hosts)
        self.listed, self.excluded = (
            {find_node(pool, n) for n in names} for names in (request.nodelist, request.exclude)
        )
        self.fewest, self.most = self.needs.fewest, self.needs.most
        self.unfit = dict(self.unfit_nodes())
        self.refusals: dict[Host, str] = {}  # why other nodes refuse it, in the partition that was tried last

    def totals(self, limits: Limits) -> Iterator[_Total]:
        yield _Total(counted(self.fewest, "such node"), self.fewest, lambda host: 1)
        if tasks := self.request.tasks:
            yield _Total(f"room for {counted(tasks, 'task')}", tasks, partial(self.needs.room_for_tasks, limits=limits))
        for gres_type, count in self.request.gpus.get("gpus", {}).items():
            yield _Total(gpus_in_words(count, gres_type), count, partial(count_of, gres_type=gres_type))

    def together(self, fitting: list[Host], limits: Limits) -> list[Host]:
        """Return the nodes that can be part of a job whose nodes all come from these."""
        most = min(self.most, limits.get(Limit("max_nodes"), self.most))
        if self.fewest > self.most:
            reason = f"the job asks for {counted(self.fewest, 'node')}, and for too few GPUs to give each node one"
            self.refusals |= dict.fromkeys(fitting, reason)
            return []
        for total in self.totals(limits):
            best = sorted(map(total.held_by, fitting), reverse=True)[:most]
            whole, company = sum(best), sum(best[: most - 1])
            short = [host for host in fitting if min(whole, company + total.held_by(host)) < total.needed]
            on = f" on {counted(most, 'node')}" if most < len(fitting) else ""
            self.refusals |= dict.fromkeys(short, f"the job needs {total.what}{on} in one partition, which lacks them")
            fitting = list(itertools.filterfalse(set(short).__contains__, fitting))
        return fitting

    def hosts_in(self, partition: str) -> list[Host]:
        return [h for h in self.pool.hosts if h not in self.unfit and (not partition or partition in h.partitions)]

    def unfit_nodes(self) -> Iterator[tuple[Host, str]]:
        request, only_listed = self.request, self.listed and len(self.listed) >= self.most
        for alike in self.pool.identical_hosts:
            if self.asked and self.partitions and not set(self.asked) & set(alike[0].partitions):
                default = "" if request.partitions else ", the default"
                shortfall: str | None = Elsewhere(f"not in partition {listed(self.asked, 'or')}{default}")
            else:
                shortfall = self.needs.shortfall(alike[0], self.has_features, {})
            for host in alike:
                if host in self.excluded:
                    yield host, "named in `--exclude`"
                elif reason := shortfall or (only_listed and host not in self.listed and "not in `--nodelist`"):
                    yield host, reason

    def within_rules(self, partition: Partition | None, hosts: list[Host]) -> list[Host]:
        """Return the nodes that the partition's rules leave to the job."""
        if not hosts:
            return []
        named = [self.pool.partitions[name] for name in self.request.partitions if name in self.partitions]
        if rule := self.policy.refusal(partition) or self.policy.refusal_of_list(named):
            self.refusals |= dict.fromkeys(hosts, rule)
            if partition:
                self.match.obstacles.setdefault("partition", partition.name)
            return []
        limits = self.policy.limits(partition)
        if memory_rules(limits):  # Slurm gives it more CPUs or memory than it asks for, which a node may lack
            kinds = ((alike, self.needs.shortfall(alike[0], False, limits)) for alike in self.pool.identical_hosts)
            reached = set(hosts)
            small = {host: why for alike, why in kinds if why for host in alike if host in reached}
            self.refusals |= small
            hosts = [host for host in hosts if host not in small]
        return self.together(hosts, limits) if limits else hosts

    def place(self) -> dict[str, list[Host]]:
        """Return the nodes that the job can get in each partition. A job stays within one."""
        placed = {}
        for name in (self.asked or self.partitions) if self.partitions else [""]:
            hosts = self.within_rules(self.pool.partitions.by_name.get(name), self.together(self.hosts_in(name), {}))
            missing = [str(host) for host in self.listed - set(hosts)]
            if missing and len(missing) > len(self.listed) - self.fewest:
                self.refusals |= dict.fromkeys(hosts, f"the job also needs {listed(sorted(missing))}")
                hosts = []
            placed[name] = hosts
        return placed

    def hard_to_place(self, placed: dict[str, list[Host]]) -> Iterator[str]:
        """Yield options that Slurm 26.05 may refuse although nodes exist for them, since it tries few combinations."""
        request = self.request
        if request.tasks and request.tasks_per_node and request.tasks != self.fewest * request.tasks_per_node:
            yield "ntasks-per-node"
        if "gpus-per-task" in request.gpus and not (request.tasks or request.tasks_per_node):
            yield "gpus-per-task"
        named = [host for hosts in placed.values() for host in hosts if host in self.listed]
        if named and any(sum(map(total.held_by, set(named))) < total.needed for total in self.totals({})):
            yield "nodelist"
        for gres_type, count in request.gpus.get("gpus", {}).items():
            used = {name for name, hosts in placed.items() if hosts}
            tried = (host for host in self.pool.hosts if used & {"", *host.partitions} and host not in self.excluded)
            least = sorted(filter(None, (count_of(host, gres_type) for host in tried)))[: self.most]
            if sum(least) < count or (request.tasks_per_node and not request.nodes and count > 1):
                yield "gpus"

    def gpu_refusal(self, gpu: Gpu, host: Host) -> str | None:
        if gpu not in offered(host):
            return "it has no `gres` type, so Slurm does not offer it"
        asked = self.needs.types - {None}
        return f"not of type {listed(sorted(map(str, asked)), 'or')}" if asked and gpu.gres not in asked else None

    def sort_hosts(self, reached: set[Host]) -> None:
        """Sort the hosts and their GPUs into those that the job can get and those that refuse it."""
        match, asks_for_gpus = self.match, self.match.wants_gpus and self.pool.cards
        gpu_refusals: dict[Host, tuple[str | None, ...]] = {}  # why each GPU of a host is refused
        for alike in self.pool.identical_hosts if asks_for_gpus else ():
            gpu_refusals |= dict.fromkeys(alike, tuple(self.gpu_refusal(gpu, alike[0]) for gpu in alike[0].cards))
        for host in self.pool.hosts:
            if host in reached:
                match.hosts.append(host.name)
                for gpu, reason in zip(host.cards, gpu_refusals.get(host, ()), strict=False):
                    if reason:
                        match.refused.setdefault(reason, []).append(gpu)
                    else:
                        match.gpus.append(gpu)
            elif host.cards or not asks_for_gpus:
                refusal = self.unfit.get(host) or self.refusals.get(host, "in no partition")
                match.refused.setdefault(refusal, []).extend(host.cards if asks_for_gpus else [host])

    def has_nodes_in(self, partition: str) -> bool:
        """Tell whether the partition has the hardware for the job, whatever its rules are."""
        hosts = self.together(self.hosts_in(partition), {})
        return bool(hosts) and len(self.listed & set(hosts)) >= min(len(self.listed), self.fewest)

    def run(self) -> None:
        match, placed = self.match, self.place()
        reached = {host for hosts in placed.values() for host in hosts}
        self.sort_hosts(reached)
        if reached and (option := next(self.hard_to_place(placed), None)):
            message = f"Nodes exist for this job, but with this `--{option}` Slurm does not always find them."
            fix = "Ask the cluster with `sbatch --test-only`, or say what each node needs with `--nodes` and `--gres`."
            place = self.file, self.request.line(option)
            match.findings.append(Finding(Code.NOT_CHECKED, *place, message, fix, subject=option, kind="hard-to-place"))
        partitions = [self.pool.partitions.by_name.get(name) for name in placed if placed[name]]
        match.findings += self.doubts.in_any_of(partitions)
        names_none = "partition" not in self.request.submission.options
        if reached and not all(placed.values()) and match.jobs and names_none and not self.asked:
            message = "This job names no partition, and cannot run in every one, so it depends on the default."
            fix = f"Add `--partition={next(name for name, hosts in placed.items() if hosts)}`."
            match.findings.append(Finding(Code.DEFAULT_PARTITION, self.file, match.line, message, fix))


def _other_resources(request: Request, pool: Pool) -> Iterator[Finding]:
    place, types = (request.submission.file, request.line("gres")), {kind.gpu.gres for kind in pool.kinds}
    for name in request.other_resources:
        if name in types:
            message, fix = f"{shown(name)} is a type of GPU, and no resource.", f"Write `--gres=gpu:{name}:COUNT`."
            yield Finding(Code.NO_MATCH, *place, message, fix, subject=name, kind="type-as-resource")
        else:
            message = f"The resource {shown(name)} is not checked: the inventory lists only GPUs."
            fix = ASK_THE_CLUSTER
            yield Finding(Code.NOT_CHECKED, *place, message, fix, subject=name, kind="other-resource", once=True)


def _may_get_whole_nodes(submission: Submission) -> bool:
    """Return whether an example counts nodes and no memory, as is usual where a partition gives out whole nodes."""
    given = submission.options
    sizes = {given[option].text for option in MEMORY_OPTIONS if option in given}
    return submission.is_example and "nodes" in given and sizes <= {"0"}  # 0 means a node's whole memory


def _where_the_filter_may_send(request: Request, pool: Pool) -> list[str]:
    """Return the partitions that the submit filter may give the job in place of its own."""
    named = (pool.partitions.by_name.get(name) for name in request.partitions)
    may_move = any(partition and "partition" in partition.filter_chooses for partition in named)
    may_choose = "partition" in pool.filter_chooses and "partition" not in request.submission.options
    return [partition.name for partition in pool.usable_partitions] if may_move or may_choose else []


def _missing_nodes(matcher: _Matcher) -> str:
    """Say that the job's partitions have no node of the kind that it asks for."""
    pool, asked = matcher.pool, matcher.asked
    place = f"partition {listed(asked, 'or')}" if asked and pool.partitions else "the pool"
    place += " (the default)" if pool.default_partition and asked == [pool.default_partition.name] else ""
    if not matcher.request.gpus:
        return f"The inventory lists no node of {place}."
    types = listed(sorted(filter(None, matcher.needs.types)))
    return f"No node of {place} has GPUs{f' of type {types}' if types else ''}."


def _other_partitions_that_fit(matcher: _Matcher) -> list[str]:
    """Return the partitions whose nodes and limits fit the job. A job without GPUs gets none that has GPUs."""
    pool, policy = matcher.pool, matcher.policy
    reserved = () if matcher.request.gpus else matcher.option_findings.partitions_with_gpus()
    names = [
        each.name for each in pool.usable_partitions if each.name not in reserved and is_within_limits(policy, each)
    ]
    return list(filter(_Matcher(matcher.request, pool, Match(), names).has_nodes_in, names)) if names else []


def _remarks(matcher: _Matcher) -> Iterator[str]:
    """Yield what the reasons for a refusal leave unsaid: missing nodes, further faults, and where the job fits."""
    refused = matcher.match.refused
    if refused and all(isinstance(reason, Elsewhere) for reason in refused):
        yield _missing_nodes(matcher)
    yield from excesses(matcher.policy, matcher.asked, refused)
    is_misplaced = refused and matcher.asked and not any(map(matcher.has_nodes_in, matcher.asked))
    if is_misplaced and (fitting := _other_partitions_that_fit(matcher)):
        yield f"A job of this kind and size fits partition {listed(fitting, 'or')}."


def answer(request: Request, pool: Pool) -> Match:
    submission, wants_gpus = request.submission, bool(request.gpus)
    line = request.line(*GPU_OPTIONS, "partition", "nodelist")
    # `sbatch FILE` is judged by that file, unless the command itself says where the job goes.
    judged = submission.is_example or not submission.partial or (wants_gpus and bool(request.partitions))
    found = Match(line, wants_gpus, files=submission.files, jobs=request.jobs if judged else 0, request=submission)
    exported = submission.options.get("export")
    found.program, found.inherits = submission.commands, not exported or "ALL" in exported.text.upper().split(",")
    found.forbidden, found.summary = forbidden_by(pool, submission.options), request.summary
    matcher = _Matcher(request, pool, found)
    found.findings += [*submission.findings, *matcher.option_findings.mistakes()]
    found.findings += _other_resources(request, pool)
    if judged and not errors(found.findings):
        moved = replace(found, hosts=[], gpus=[], refused={}, findings=[*found.findings], obstacles={})
        matcher.run()
        if not found.hosts and (others := _where_the_filter_may_send(request, pool)):
            anywhere = _Matcher(request, pool, moved, others)
            anywhere.run()
            moved.findings += [matcher.doubts.about_filter("partition")] if moved.hosts else []
            if moved.hosts or not request.partitions:
                found, matcher = moved, anywhere
    if judged and not found.hosts and not errors(submission.findings):
        found.remarks = list(_remarks(matcher))
        if first := next(iter(errors(found.findings)), None):
            fix = "\n".join([first.fix, *found.remarks]).strip()
            found.findings[found.findings.index(first)] = replace(first, fix=fix)
    found.findings = submission.with_missing_hyphens([*found.findings, *check_steps(request)])
    found.may_get_gpus = request.may_get_gpus or submission.partial or _may_get_whole_nodes(submission)
    return found


def match(text: str, file: str, pool: Pool) -> list[Match]:
    return [answer(Request(submission, pool.version), pool) for submission in read_requests(text, file)]
