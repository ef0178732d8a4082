"""The rules, one in each module. A rule's `check` yields findings, and never asks where an example came from.

Four rules judge how a tutorial is put together, and `check/tutorials.py` applies them: `typed_code`,
`unused_snippet`, `image_not_pulled` and `login_work`. It also applies `syntax`, which takes many examples at once.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from pooldocs.base.findings import Finding
from pooldocs.check.context import Text
from pooldocs.check.jobs import Job, Trace
from pooldocs.check.marked_steps import marked_blocks
from pooldocs.check.rules import (
    bad_allow,
    caveats,
    cwl,
    gpu_names,
    images,
    installs,
    missing_file,
    missing_path,
    misspelling,
    modules,
    no_gpu,
    no_nv,
    other_scheduler,
    partition_names,
    pins,
    placement,
    request,
    retired_names,
    script_form,
    stale_table,
    storage_rows,
    table_rows,
    too_long,
    typed_pins,
    unshared_home,
)
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers import scheduler_of


class ExampleRule(NamedTuple):
    check: Callable[[Trace], Iterable[Finding]]
    # An example passes if any pool passes it. So a pool that lacks the facts for a rule must have no say.
    can_judge: Callable[[Pool], bool] = lambda pool: True
    knows_more: Callable[[Pool], bool] = lambda pool: True  # if any pool does, only such pools have a say


JOB_RULES: tuple[Callable[[Job], Iterable[Finding]], ...] = (
    request.check,
    script_form.check,
    placement.check,
    no_gpu.check,
    no_nv.check,
    missing_file.check,
)
EXAMPLE_RULES = (
    ExampleRule(modules.check, modules.can_judge, lambda pool: bool(pool.modules)),
    ExampleRule(installs.check, installs.can_judge, lambda pool: bool(pool.environments)),
    ExampleRule(images.check, installs.can_judge),
    ExampleRule(no_nv.check_order),
    ExampleRule(caveats.check),
    ExampleRule(cwl.check),
    ExampleRule(misspelling.check),
    ExampleRule(missing_file.check_submitted),
    ExampleRule(other_scheduler.check),
    ExampleRule(too_long.check),
)
TEXT_RULES: tuple[Callable[[Text], Iterable[Finding]], ...] = (
    gpu_names.check,
    partition_names.check,
    retired_names.check,
    stale_table.check,
    table_rows.check,
    storage_rows.check,
    typed_pins.check,
    missing_path.check,
    bad_allow.check,
    lambda text: marked_blocks(text.document)[1],
)
POOL_RULES: tuple[Callable[[Pool], Iterable[Finding]], ...] = (
    pins.check,
    lambda pool: scheduler_of(pool).check_pool(pool),
    unshared_home.check,
    modules.check_environments,
)
