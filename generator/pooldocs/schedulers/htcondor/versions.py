"""What an HTCondor release cannot do."""

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.catalog import numbers
from pooldocs.inventory import Pool


def check_pool(pool: Pool) -> list[Finding]:
    place = pool.file, pool.lines["version"]
    shares = any(pool.sharings)
    if pool.version is None:
        message = f"Pool {pool.name} shares its cards, which some HTCondor releases cannot do, and has no `version`."
        fix = "Add `version:`, from `condor_version`, or run `pooldocs sync --write`."
        return [Finding(Code.UNKNOWN_VERSION, *place, message, fix)] if shares else []
    version = numbers(pool.version)
    if pool.cards and version < (9, 8):
        message = f"HTCondor {pool.version} has no `require_gpus`, which came in 9.8, so no job can choose its card."
        return [Finding(Code.OLD_SCHEDULER, *place, message, "Upgrade to 24.0.1 or later.")]
    if shares and (23, 8, 1) <= version < (24, 0, 1) and version != (24, 0):
        message = f"HTCondor {pool.version} shares no card: `divide` and `repeat` are broken from 23.8.1 until 24.0.1."
        return [Finding(Code.OLD_SCHEDULER, *place, message, "Upgrade to 24.0.1 or later, or remove the sharing.")]
    return []
