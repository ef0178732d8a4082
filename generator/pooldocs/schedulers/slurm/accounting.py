"""A rehearsal's slurmdbd: its settings, and the accounts and QOS that it starts with."""

import re
from collections.abc import Iterator
from pathlib import Path

from pooldocs.base.regex import regex
from pooldocs.pool.inventory import Partition, Pool, Qos
from pooldocs.pool.inventory.values import UNLIMITED
from pooldocs.schedulers.protocol import Machine
from pooldocs.schedulers.slurm.nodes import job_options, needs_account, stated_values

ACCOUNT = "our-lab"  # the invented account of a rehearsal's user
_TEMPLATE = Path(__file__).with_name("rehearsal") / "slurmdbd.conf"
_PER_JOB = {"max_gpus": "gres/gpu", "max_nodes": "node", "max_cpus": "cpu", "max_job_memory": "mem"}
_NAMED_ACCOUNT = regex(r"""(?:--account[= ]|(?<!\S)-A ?)["']?(\w[\w.-]{0,60})""", re.ASCII)
_PORT = 6815  # below those of the nodes


def is_needed(pool: Pool, commands: str) -> bool:
    """Tell whether a rehearsal needs slurmdbd, which takes some seconds to start."""
    in_job_lines = stated_values(pool, "account") or stated_values(pool, "qos")
    in_partitions = any(each.max_gpus is not None or each.qos or each.denied_qos for each in pool.partitions)
    has_rules = pool.account or needs_account(pool) or pool.qos or in_job_lines or in_partitions
    return bool(has_rules or re.search(r"\b(?:sacct|sacctmgr|sshare|sreport)\b", commands))


def qos_of(partition: Partition) -> str:
    """Return the name of the QOS that holds a partition's limit on GPUs."""
    return f"limits-of-{partition.name.lower()}"


def enforced(owner: Partition | Qos, pool: Pool) -> dict[str, int]:
    """Return the limits that a rehearsal can set, by their keys. One that `with_qos` replaces anywhere is left out."""
    partitions = [owner] if isinstance(owner, Partition) else pool.partitions
    replaced = {limit for partition in partitions for limits in partition.with_qos.values() for limit in limits}
    kept = (pair for pair in owner.limits.items() if pair[0] not in replaced and not pair[0].gpu_type)
    return {limit.key: int(value) for limit, value in kept if value < UNLIMITED}


def _setting(qos: str, limits: dict[str, int]) -> Iterator[str]:
    per_job = ",".join(f"{name}={limits[key]}" for key, name in _PER_JOB.items() if key in limits)
    settings = [f"MaxTRESPerJob={per_job}"] if per_job else []
    settings += [f"MaxWall={limits['max_time']}"] if "max_time" in limits else []
    if settings:
        yield f"modify qos {qos} set {' '.join(settings)}"


def settings(controller: Machine) -> list[str]:
    """Return the lines that slurm.conf needs for accounting."""
    return [
        "AccountingStorageType=accounting_storage/slurmdbd",
        f"AccountingStorageHost={controller.address}",
        f"AccountingStoragePort={_PORT}",
        "AccountingStorageEnforce=associations,limits,qos",
        "AccountingStorageTRES=gres/gpu",
        "JobAcctGatherType=jobacct_gather/linux",  # so that `sacct` knows how much RAM a job used
        "JobAcctGatherFrequency=task=2",  # a tutorial's job may end before the usual 30 seconds
    ]


def files(pool: Pool, controller: Machine, examples: str) -> dict[str, list[str]]:
    """Return the controller's files, by name below /etc/slurm. Two of them have one sacctmgr call on each line.

    The controller needs the QOS of its partitions to start, and only then does the database know the cluster."""
    own_account = [] if "account" in job_options(pool).options else [ACCOUNT]
    accounts = dict.fromkeys([*own_account, *stated_values(pool, "account"), *_NAMED_ACCOUNT.findall(examples)])
    default = str(pool.default_qos or "normal").lower()
    named = (name for partition in pool.partitions for name in (*partition.qos, *partition.denied_qos))
    qos = dict.fromkeys(map(str.lower, ("normal", *pool.qos.by_name, *stated_values(pool, "qos"), *named)))
    lacked = {each.name.lower() for each in pool.qos if not each.members} - {default}
    limits = {each.name.lower(): enforced(each, pool) for each in pool.qos}
    for partition in pool.partitions:
        if (most := enforced(partition, pool).get("max_gpus")) is not None:
            limits[qos_of(partition)] = {"max_gpus": most}
    user = f"QOS={','.join(name for name in qos if name not in lacked)} DefaultQOS={default}"
    own = [f"DbdHost={controller.name}", f"DbdAddr={controller.address}", f"DbdPort={_PORT}"]
    return {
        "slurmdbd.conf": [*_TEMPLATE.read_text().splitlines(), *own],
        "before-the-controller": [f"add qos {name} Flags=DenyOnLimit" for name in qos | limits if name != "normal"],
        "after-the-controller": [
            *(line for name, its in limits.items() for line in _setting(name, its)),
            *(f"add account {account}" for account in accounts),
            *(f"add user member Account={account} {user}" for account in accounts),
        ],
    }
