"""The versions of a pool's software against what it is asked to do."""

from collections.abc import Sequence

from pooldocs.base.findings import Finding
from pooldocs.checks.cwl import check_cwl
from pooldocs.inventory import Inventory
from pooldocs.schedulers import scheduler_of
from pooldocs.tutorial import Walk


def check_software(inventory: Inventory, walks: Sequence[Walk]) -> list[Finding]:
    return [*(f for pool in inventory.pools for f in scheduler_of(pool).check_pool(pool)), *check_cwl(walks)]
