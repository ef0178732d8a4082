"""Finds what else is too large in a request that is refused, so that its author can mend all faults at once."""

from collections.abc import Collection, Iterable, Iterator

from pooldocs.base.wording import listed
from pooldocs.pool.inventory import Limit, Partition, Qos
from pooldocs.schedulers.protocol import Elsewhere
from pooldocs.schedulers.slurm.limit_checks import broken_limits
from pooldocs.schedulers.slurm.policy import Policy

_MOST_REASONS = 3


def _in_every(ways: Iterable[Iterable[tuple[Limit, str]]], told: Collection[str]) -> Iterator[str]:
    """Yield a sentence for each limit that the job breaks on every route or node, unless `told` has that reason."""
    reasons = [dict(way) for way in ways]
    for limit in reasons[0] if reasons else ():
        if not limit.is_minimum and all(limit in each for each in reasons):
            why = dict.fromkeys(each[limit] for each in reasons if not isinstance(each[limit], Elsewhere))
            if why and not any(each in told for each in why):
                yield f"Also, {listed(why, 'or', most=_MOST_REASONS)}."


def _qos_once_mended(policy: Policy, partition: Partition | None) -> list[Qos | None]:
    """Return the QOS that the job may have. If the partition admits none of those, return the ones that it does."""
    own = list(policy.refusals_by_qos(partition))
    if partition and not any(not qos or partition.admits_qos(qos.name) for qos in own):
        return [*policy.pool.possible_qos(partition)] or own
    return own


def is_within_limits(policy: Policy, partition: Partition) -> bool:
    """Tell whether the job's amounts are allowed in the partition, with some QOS that it takes."""
    choices: list[Qos | None] = [*policy.pool.possible_qos(partition)]
    return any(not any(broken_limits(policy.needs, partition, qos)) for qos in choices or [None])


def _wrong_qos(policy: Policy, partitions: list[Partition | None], told: Collection[str]) -> Iterator[str]:
    """Yield a sentence if the job names a QOS of the pool that none of its partitions admits."""
    named = [name for name in policy.request.qos if policy.pool.find_qos(name)]
    is_refused = (each and not each.forced_qos and not any(map(each.admits_qos, named)) for each in partitions)
    if named and partitions and all(is_refused) and (why := policy.refusal(partitions[0])) and why not in told:
        yield f"Also, {why}."


def excesses(policy: Policy, asked: Collection[str], told: Collection[str]) -> Iterator[str]:
    """Yield a sentence for a QOS that the job's partitions refuse, and for each amount that is too large there."""
    pool, needs = policy.pool, policy.needs
    wanted: list[Partition | None] = [each for each in pool.partitions if each.name in asked or not asked]
    partitions: list[Partition | None] = wanted if pool.partitions else [None]
    yield from _wrong_qos(policy, partitions, told)
    routes = ((partition, qos) for partition in partitions for qos in _qos_once_mended(policy, partition))
    yield from _in_every((broken_limits(needs, *route) for route in routes), told)
    hosts = (alike[0] for alike in pool.identical_hosts)
    reached = (host for host in hosts if any(not each or each.name in host.partitions for each in partitions))
    yield from _in_every((needs.lacks_of(host, {}) for host in reached), told)
