"""Says which release of HTCondor has which feature, and checks a pool's inventory against that."""

import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.pool.catalog import numbers, older
from pooldocs.pool.inventory import Partition, Pool
from pooldocs.schedulers.protocol import Traits, probe_for_driver

FIRST_WITH_SHORTHANDS = "23.5.2"  # such as `gpus_minimum_memory`
_FIRST_TO_DESCRIBE_INSTANCES = "25.8.2"


def _is_at_least(pool: Pool, release: str) -> bool:
    """Tell whether the pool has this release or a later one. Without a `version`, it is taken to be current."""
    return not (pool.version and older(pool.version, release))


def has_require_gpus(pool: Pool) -> bool:
    return _is_at_least(pool, "9.8")


def has_shorthands(pool: Pool) -> bool:
    return _is_at_least(pool, FIRST_WITH_SHORTHANDS)


def describes_instances(pool: Pool) -> bool | None:
    """Tell whether a MIG instance's ad has its capability and driver. Return None for an unknown version."""
    return not older(pool.version, _FIRST_TO_DESCRIBE_INSTANCES) if pool.version else None


def how_to_read_driver(pool: Pool, host: str) -> str:
    reports_driver = pool.version and _is_at_least(pool, "24.5.1")
    return "Run `pooldocs sync --write`." if reports_driver else probe_for_driver(pool, host)


def traits(pool: Pool) -> Traits:
    return Traits(
        has_gpu_shorthands=has_shorthands(pool),
        lists_gpus=_is_at_least(pool, "10.8"),  # `condor_status -gpus`
        describes_instances=bool(describes_instances(pool)),
        workflows_drop_variables=_is_at_least(pool, "10.4"),  # `condor_submit_dag -include_env`
    )


def _keys_for_slurm(pool: Pool) -> Iterator[Finding]:
    described = any(partition != Partition(partition.name) for partition in pool.partitions)
    for key, is_given in {"account": pool.account, "qos": pool.qos, "partitions": described}.items():
        if is_given:
            fix = "Remove it. What every job must say, such as its `accounting_group`, goes into `job_lines`."
            yield Finding(
                Code.BAD_VALUE, pool.file, pool.lines[key], f"`{key}` is a setting of Slurm.", fix, subject=key
            )


def _bad_job_lines(pool: Pool) -> Iterator[Finding]:
    for line in pool.job_lines:
        command = re.fullmatch(r"([+\w.]+)\s*=.*", line)
        if not command or command[1].lower().replace("_", "") in ("requestgpus", "requiregpus", "executable"):
            message = f"`{line}` cannot be a job line of every submit file."
            fix = "Write `name = value` or `+Name = value`, and leave the program and its GPUs to the pages."
            yield Finding(Code.BAD_VALUE, pool.file, pool.lines["job_lines"], message, fix, subject=line)


def check_pool(pool: Pool) -> list[Finding]:
    return [*_keys_for_slurm(pool), *_bad_job_lines(pool), *_too_old(pool)]


def _too_old(pool: Pool) -> list[Finding]:
    place = pool.file, pool.lines["version"]
    shares = any(pool.sharings)
    if pool.version is None:
        message = f"Pool {pool.name} shares its GPUs, which some HTCondor releases cannot do, and has no `version`."
        fix = "Add `version:`, from `condor_version`, or run `pooldocs sync --write`."
        return [Finding(Code.UNKNOWN_VERSION, *place, message, fix, subject=pool.name)] if shares else []
    version = numbers(pool.version)
    if pool.cards and not has_require_gpus(pool):
        message = f"HTCondor {pool.version} has no `require_gpus`, which came in 9.8, so no job can choose its GPU."
        return [Finding(Code.OLD_SCHEDULER, *place, message, "Upgrade to 24.0.1 or later.", subject=pool.version)]
    if shares and (23, 8, 1) <= version < (24, 0, 1) and version != (24, 0):
        message = (
            f"HTCondor {pool.version} cannot share a GPU: `divide` and `repeat` are broken from 23.8.1 until 24.0.1."
        )
        fix = "Upgrade to 24.0.1 or later, or remove the sharing."
        return [Finding(Code.OLD_SCHEDULER, *place, message, fix, subject=pool.version)]
    return []
