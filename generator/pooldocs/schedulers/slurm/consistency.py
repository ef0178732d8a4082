"""What an inventory may say, and Slurm cannot do."""

from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.wording import listed
from pooldocs.inventory import Pool
from pooldocs.schedulers.slurm.nodes import offered, partitions


def _findings(pool: Pool) -> Iterator[Finding]:
    if shared := [host for host in pool.hosts if host.sharing and host.cards]:
        message = (
            f"`{shared[0].sharing.mode}` is a setting of HTCondor. Slurm gives a job on {listed(shared)} whole cards."
        )
        yield Finding(Code.BAD_VALUE, pool.file, shared[0].line, message, "Remove it.")
    for first, *_ in pool.host_kinds:
        if untyped := [card for card in first.gpus if card not in offered(first)]:
            message = f"The {untyped[0].name} on {first.name} has no `gres` type, and the node's other cards have one."
            fix = "Add its type, from `scontrol show nodes`. If Slurm does not offer the card, give it an `exclude`."
            yield Finding(Code.MISSING_KEY, pool.file, untyped[0].line, message, fix)
    if partitions(pool) and (outside := [host for host in pool.hosts if host.gpus and not host.partitions]):
        message = f"No job can reach {listed(outside)}: other nodes have `partitions`, and none is listed here."
        fix = "Add `partitions:`, from `sinfo --Node`, or run `pooldocs sync --write`."
        yield Finding(Code.NO_PARTITION, pool.file, outside[0].line, message, fix)


def check_pool(pool: Pool) -> list[Finding]:
    return list(_findings(pool))
