"""The names that a page and its snippets see, beside the calls that make steps."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from pooldocs import catalog, compat
from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.catalog.cwltool import FIRST_RELEASE, cuda_fields
from pooldocs.inventory import Environment, Inventory, Model, Pool
from pooldocs.languages.written import Written
from pooldocs.schedulers import Unfenceable, scheduler_of
from pooldocs.tutorial.walks import Walk


class _Lazy:
    """A fence is worked out, and can fail, only where a template prints it."""

    def __init__(self, make: Callable[[], Written], language: str) -> None:
        self._make, self.language = make, language

    def __str__(self) -> str:
        return str(self._make())


def _fencing(write: Callable[[Pool, Environment | None, Model | None], Any], *arguments: Any) -> Any:
    try:
        return write(*arguments)
    except Unfenceable as problem:
        raise BadInput(Finding(Code.NO_FENCE, arguments[0].file, problem.gpu.line, str(problem), problem.fix)) from None


def context_for(walk: Walk, inventory: Inventory, has_page: Callable[[str], bool]) -> dict[str, Any]:
    def fence_for(env: Environment | None, model: Model | None = None, pool: Pool = walk.pool) -> Any:
        return _fencing(scheduler_of(pool).fence, pool, env, model)

    def request_lines(env: Environment | None, model: Model | None = None, pool: Pool = walk.pool) -> Written:
        scheduler = scheduler_of(pool)
        return Written(_fencing(scheduler.request_lines, pool, env, model).rstrip("\n"), scheduler.REQUEST_LANGUAGE)

    given = {"model": walk.model, "env": walk.env, "worker": walk.worker}
    return {name: value for name, value in given.items() if value} | {
        "example": inventory.example,
        "pools": inventory.pools,
        "pool": walk.pool,
        "has_page": has_page,
        "status": lambda: Markup("\x04status\x05"),
        "scheduler_of": scheduler_of,
        "fence": _Lazy(lambda: fence_for(walk.env, walk.model), scheduler_of(walk.pool).REQUEST_LANGUAGE),
        "fence_for": fence_for,
        "request_lines": request_lines,
        "verdict": lambda env, gpu: compat.judge(env.build, gpu, env.python_version),
        "judge": compat.judge,
        "environments_for": lambda model, pool=walk.pool: compat.environments_for(pool, model),
        "kinds_for": lambda env, among=walk.pool: compat.kinds_for(env, among),
        "capability_range": compat.capability_range,
        "caveats_for": compat.caveats_for,
        "last_release": compat.last_release,
        "builds_of": lambda release: [build for build in catalog.builds() if build.release == release],
        "cuda_major": catalog.cuda_major,
        "cuda_of_driver": catalog.cuda_of_driver,
        "generation": catalog.generation,
        "older": catalog.older,
        "cwltool_fields": cuda_fields,
        "first_cwltool": FIRST_RELEASE,
    }
