"""The inventory's hosts as Slurm sees them."""

from pooldocs.inventory import Gpu, Host, Pool


def offered(host: Host) -> tuple[Gpu, ...]:
    """A node's GPUs either all have a type or none has, so beside typed cards an untyped one is unknown to Slurm."""
    return tuple(card for card in host.cards if card.gres) or host.cards


def partitions(pool: Pool) -> list[str]:
    return list(dict.fromkeys(name for alike in pool.host_kinds for name in alike[0].partitions))
