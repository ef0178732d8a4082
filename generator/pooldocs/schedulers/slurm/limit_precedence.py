"""Which of Slurm's limits hold for a job, and which keys of the inventory they become.

The order is that of Slurm's acct_policy.c. For each column and resource, the first that sets it counts: the
partition's QOS, the job's QOS, and then the association. A limit on a user or a group also bounds a single job.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from pooldocs.pool.inventory import values
from pooldocs.pool.inventory.rules import Limit, Limits, strictest
from pooldocs.schedulers.observation import optional
from pooldocs.schedulers.slurm.output_values import words_in
from pooldocs.schedulers.slurm.settings import MEMORY_DEFAULTS, MEMORY_LIMITS, Fields, SlurmSettings

_GPU, _TIME, _QUEUED, _RUNNING = "gres/gpu", "time", "queued jobs", "running jobs"
_KEYS_BY_RESOURCE = {_GPU: "max_gpus", "cpu": "max_cpus", "mem": "max_job_memory", "node": "max_nodes"}
_KEYS = {
    **dict.fromkeys(("MaxTRES", "MaxTRESPU", "MaxTRESPA", "GrpTRES"), _KEYS_BY_RESOURCE),
    "MaxTRESPerNode": {_GPU: "max_gpus_per_node", "cpu": "max_cpus_per_node", "mem": "max_memory"},
    "MinTRES": {_GPU: "min_gpus", "cpu": "min_cpus", "mem": "min_job_memory", "node": "min_nodes"},
    "MaxWall": {_TIME: "max_time"},
    **{column: {_QUEUED: "max_jobs"} for column in ("MaxSubmitPU", "MaxSubmitPA", "GrpSubmit")},
}
_LISTS = (
    *(column for column in _KEYS if "TRES" in column),
    *("MaxTRESMins", "GrpTRESMins", "GrpTRESRunMins", "MaxTRESRunMinsPU", "MaxTRESRunMinsPA"),
)
_SINGLE_VALUES = {
    **{column: (column, _TIME) for column in ("MaxWall", "GrpWall")},
    **{column: (column, _QUEUED) for column in ("MaxSubmitPU", "MaxSubmitPA", "GrpSubmit")},
    **{column: (column, _RUNNING) for column in ("MaxJobsPU", "MaxJobsPA", "GrpJobs")},
    "MaxSubmit": ("MaxSubmitPU", _QUEUED),
    "MaxJobs": ("MaxJobsPU", _RUNNING),
    "MaxCPUs": ("MaxTRES", "cpu"),
    "MaxCPUsPU": ("MaxTRESPU", "cpu"),
    "GrpCPUs": ("GrpTRES", "cpu"),
    "MinCPUs": ("MinTRES", "cpu"),
    "MaxNodes": ("MaxTRES", "node"),
    "MaxNodesPU": ("MaxTRESPU", "node"),
    "GrpNodes": ("GrpTRES", "node"),
    "GrpMem": ("GrpTRES", "mem"),
}
COLUMNS = (*_LISTS, *_SINGLE_VALUES)
"""All of sacctmgr's columns that hold a limit."""
_ALSO_REPLACED_BY = {"MaxSubmitPU": "MaxSubmitPA", "MaxJobsPU": "MaxJobsPA"}  # an association's limit, by that of a QOS

_KEYS_BY_PARTITION_FIELD = {
    "MaxTime": "max_time",
    "MaxNodes": "max_nodes",
    "MinNodes": "min_nodes",
    "MaxCPUsPerNode": "max_cpus_per_node",
    "MaxMemPerNode": "max_memory",
    "MaxMemPerCPU": "max_memory_per_cpu",
    "DefMemPerNode": "default_memory",
    "DefMemPerCPU": "default_memory_per_cpu",
}
_LIFTED_BY = {"MaxTime": "PartitionTimeLimit", "MaxNodes": "PartitionMaxNodes", "MinNodes": "PartitionMinNodes"}
_MIB = {"": 1, "K": 2**-10, "M": 1, "G": 2**10, "T": 2**20, "P": 2**30}


@dataclass(frozen=True)
class AccountingLimit:
    """One limit of a QOS or an association."""

    column: str
    resource: str
    text: str
    value: int | None  # None if it is no plain amount

    @property
    def limit(self) -> Limit | None:
        """Return the limit of the inventory that can hold this rule, or None."""
        resource, _, gpu_type = self.resource.partition(":")
        if self.value == 0 and resource == _RUNNING:
            return Limit("max_jobs")
        key = _KEYS.get(self.column, {}).get(resource)
        if not key or self.value is None or (gpu_type and not optional(values.gpu_type, gpu_type)):
            return None
        return Limit(key, gpu_type or None)

    @property
    def stops_every_job(self) -> bool:
        needed_by_all = ("cpu", "node", "mem", "billing", _QUEUED, _RUNNING)
        return self.value == 0 and self.resource in needed_by_all and self.column != "MinTRES"

    def __str__(self) -> str:
        return "=".join([self.column, *([self.resource] if self.column in _LISTS else []), self.text])


def flags(qos: Fields) -> list[str]:
    return words_in(qos.get("Flags"))


def lifts_limits(qos: Fields) -> bool:
    """Tell whether a job with this QOS may exceed one of its partition's own limits."""
    return any(flag in _LIFTED_BY.values() for flag in flags(qos))


def _amount(resource: str, text: str) -> int | None:
    if resource == _TIME:
        return optional(values.slurm_time, text)
    if resource == "mem" and (found := re.fullmatch(r"(\d{1,12}(?:\.\d+)?)([KMGTP]?)", text.upper())):
        return round(float(found[1]) * _MIB[found[2]])
    return optional(values.whole_number, text)


@lru_cache(maxsize=4096)
def _rules_in(column: str, cell: str, is_relative: bool) -> tuple[AccountingLimit, ...]:
    if column in _SINGLE_VALUES:
        column, resource = _SINGLE_VALUES[column]
        pairs = [(resource, cell)]
    else:
        pairs = [(item.partition("=")[0], item.partition("=")[2]) for item in cell.split(",")]
    is_percentage = is_relative and column in _KEYS and column in _LISTS
    return tuple(
        AccountingLimit(column, name, text, None if is_percentage else _amount(name, text)) for name, text in pairs
    )


def _rules(row: Fields) -> Iterator[AccountingLimit]:
    is_relative = "Relative" in flags(row)
    for column in COLUMNS:
        if cell := row.get(column):
            yield from _rules_in(column, cell, is_relative)


def _scaled(rule: AccountingLimit, factor: float | None) -> AccountingLimit:
    """Apply the LimitFactor of a QOS, which multiplies two of an association's limits."""
    if factor and factor > 0 and rule.value and rule.column in ("MaxTRES", "GrpTRES"):
        return replace(rule, value=int(rule.value * factor))
    return rule


def rules_in_force(
    settings: SlurmSettings, partition: Fields, qos: Fields, associations: Sequence[Fields]
) -> list[AccountingLimit]:
    """Return the limits that hold for a job. `associations` has the job's own, and then those above it."""
    if not settings.enforces("limits"):
        return []
    first, second = settings.own_qos(partition), qos
    if "OverPartQOS" in flags(qos):
        first, second = second, first
    of_qos = {(rule.column, rule.resource): rule for row in (second, first) for rule in _rules(row)}
    factor = optional(float, first.get("LimitFactor") or second.get("LimitFactor"))
    rules = list(of_qos.values())
    for depth, association in enumerate(associations):
        for rule in _rules(association):
            columns = (rule.column, _ALSO_REPLACED_BY.get(rule.column, ""))
            is_replaced = any((column, rule.resource) in of_qos for column in columns)
            if not is_replaced and (depth == 0 or rule.column.startswith("Grp")):  # a row shows what it inherits
                rules.append(_scaled(rule, factor))
    return rules


def as_limits(rules: Sequence[AccountingLimit]) -> Limits:
    return strictest(*({limit: rule.value or 0} for rule in rules if (limit := rule.limit)))


def unchecked(rules: Sequence[AccountingLimit]) -> list[str]:
    """Return the rules that no key can hold. A limit on the number of running jobs only delays a job."""
    return [str(rule) for rule in rules if not rule.limit and rule.resource != _RUNNING]


def partition_limits(settings: SlurmSettings, partition: Fields, qos: Fields) -> Limits:
    """Return the limits that slurm.conf gives a partition, without those that the flags of the job's QOS lift."""
    for pair in (MEMORY_LIMITS, MEMORY_DEFAULTS):
        if not any(optional(values.whole_number, partition.get(name)) for name in pair):
            partition = partition | {name: settings.config[name] for name in pair if name in settings.config}
    limits: Limits = {}
    defaults = f"{partition.get('JobDefaults', '')},{settings.config.get('JobDefaults', '')}"
    if per_gpu := re.search(r"DefMemPerGPU=([1-9]\d{0,11})", defaults):
        limits[Limit("default_memory_per_gpu")] = int(per_gpu[1])
    for name, key in _KEYS_BY_PARTITION_FIELD.items():
        value = _amount(_TIME if name == "MaxTime" else "", partition.get(name, ""))
        restricts_nothing = {"MinNodes": (0, 1), **dict.fromkeys((*MEMORY_LIMITS, *MEMORY_DEFAULTS), (0,))}.get(
            name, ()
        )
        if value is not None and value not in restricts_nothing and _LIFTED_BY.get(name) not in flags(qos):
            limits[Limit(key)] = value
    return limits


def keys_shown_by_qos(settings: SlurmSettings) -> frozenset[str]:
    """Return the inventory's keys for limits whose usual columns are all in the table of QOS."""
    columns = {"MaxSubmitPU" if name == "MaxSubmit" else name for name in settings.qos_columns}
    shown: list[str] = [name for name in ("MaxTRESPerNode", "MinTRES", "MaxWall", "MaxSubmitPU") if name in columns]
    shown += ["MaxTRES"] if {"MaxTRES", "MaxTRESPU"} <= columns else []
    return frozenset(key for name in shown for key in _KEYS[name].values())


def keys_shown_by_partition(partition: Fields) -> frozenset[str]:
    """Return the keys whose limits this output of scontrol would show.

    It prints only one of the two limits on memory, and one of the two defaults, since a partition cannot have both."""
    pairs = (pair for pair in (MEMORY_LIMITS, MEMORY_DEFAULTS) if partition.keys() & pair)
    names = set(partition).union(*pairs)
    keys = _KEYS_BY_PARTITION_FIELD | {"JobDefaults": "default_memory_per_gpu"}
    return frozenset(key for name, key in keys.items() if name in names)
