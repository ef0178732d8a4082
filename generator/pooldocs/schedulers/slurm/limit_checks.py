"""Holds a request to the limits of a partition and a QOS."""

from collections.abc import Iterator

from pooldocs.pool.inventory import Limit, Limits, Partition, Qos
from pooldocs.pool.inventory.limit_wording import as_figure, in_words
from pooldocs.pool.inventory.values import Minutes
from pooldocs.schedulers.slurm.needs import Needs
from pooldocs.schedulers.slurm.request import GPU_OPTIONS, Request

_SETTLED_BY = {"min_gpus": GPU_OPTIONS, "min_nodes": ("nodes",), "min_job_memory": ("mem",)}


def limits_of(partition: Partition | None, qos: Qos | None = None) -> Limits:
    """Return the limits of a job. A cluster without partitions in its inventory can still have limits in its QOS."""
    return (partition or Partition("")).limits_with(qos)


def _owner(limit: Limit, value: int, partition: Partition | None, qos: Qos | None) -> str:
    if partition and partition.limits.get(limit) == value:
        return f"partition {partition}"
    return f"QOS {qos}" if qos and qos.limits.get(limit) == value else f"partition {partition} with QOS {qos}"


def _may_ask_for_more(request: Request, minimum: Limit) -> bool:
    """Return whether a placeholder, or what an example leaves out, may still meet this minimum."""
    options = request.submission.options
    given = [options[name] for name in _SETTLED_BY.get(minimum.key, ()) if name in options]
    return not all(word.known for word in given) if given else not request.submission.is_whole


def broken_limits(
    needs: Needs, partition: Partition | None, qos: Qos | None, may_spread: bool = False
) -> Iterator[tuple[Limit, str]]:
    """Yield each limit that keeps this job from starting, with the reason. With `may_spread`, it can take more nodes.

    Slurm holds a job to the limit of a GPU type only if it names that type."""
    limits = limits_of(partition, qos)
    amounts = needs.amounts(limits)
    for limit, value in limits.items():
        counted_as = Limit(limit.key.replace("min_", "max_"), limit.gpu_type and limit.gpu_type.lower())
        amount = amounts.get(limit, amounts.get(counted_as, 0 if limit.gpu_type else None))
        if amount is None or (amount >= value if limit.is_minimum else amount <= value):
            continue
        if limit.is_minimum and needs.request.submission.is_example and _may_ask_for_more(needs.request, limit):
            continue
        if limit.key == "min_nodes" and (needs.most >= value or may_spread):  # Slurm gives it as many as it must have
            continue
        allowed = f"a time of {Minutes(value)}" if limit.key == "max_time" else in_words(limit, value)
        rule = f"takes only jobs with at least {allowed}" if limit.is_minimum else f"allows {allowed}"
        yield limit, f"{_owner(limit, value, partition, qos)} {rule}, and the job asks for {as_figure(limit, amount)}"


def broken_limit(needs: Needs, partition: Partition | None, qos: Qos | None, may_spread: bool = False) -> str | None:
    """Return the first reason why the limits keep this job from starting."""
    return next((reason for _, reason in broken_limits(needs, partition, qos, may_spread)), None)
