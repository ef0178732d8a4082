"""Recommends which builds to pin."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations

from packaging.version import Version

from pooldocs.base.codes import Code
from pooldocs.pool import catalog
from pooldocs.pool.catalog import TORCH, Build, Framework
from pooldocs.pool.compat.verdict import caveats_for, judge
from pooldocs.pool.inventory import Gpu


@cache
def _candidates(framework: Framework) -> list[Build]:
    """Return the builds that are known well enough to recommend: newest first, and pip's default before others."""
    trusted = [build for build in catalog.builds(framework) if build.machine_code and build.confidence != "low"]
    return sorted(trusted, key=lambda build: (Version(build.release), build.default), reverse=True)


def _runs(build: Build, gpu: Gpu, python: str | None) -> bool:
    verdict = judge(build, gpu, python)
    return verdict.answer == "yes" or verdict.code == Code.UNKNOWN_DRIVER


def _is_sound(build: Build, gpu: Gpu) -> bool:
    return all(caveat.trigger for caveat in caveats_for(build, gpu.capability))


def _fitting(gpu: Gpu, python: str | None, framework: Framework) -> set[Build]:
    """Return the builds that run on a GPU. A build with a known failure is included only if there is no other."""
    running = {build for build in _candidates(framework) if _runs(build, gpu, python)}
    return {build for build in running if _is_sound(build, gpu)} or running


def alternatives(
    gpus: Sequence[Gpu], release: str = "", python: str | None = None, framework: Framework = TORCH
) -> dict[Build, str]:
    """Return builds that run on all these GPUs, each with its reason: the same release first, then the newest."""
    for_each = [_fitting(gpu, python, framework) for gpu in gpus if gpu.capability]
    fitting = [build for build in _candidates(framework) if all(build in builds for builds in for_each)]
    named = {build: "the same release as the pin" for build in fitting if build.release == release}
    if fitting:
        named.setdefault(fitting[0], "newest")
    return named


def cover(
    gpus: Sequence[Gpu], python: str | None = None, framework: Framework = TORCH
) -> tuple[dict[Build, list[Gpu]], list[Gpu]]:
    """Return the fewest builds that together run on these GPUs, and the GPUs on which no build runs."""
    newest_for: dict[frozenset[Gpu], Build] = {}
    fitting = {gpu: _fitting(gpu, python, framework) for gpu in gpus}
    for build in _candidates(framework):
        newest_for.setdefault(frozenset(gpu for gpu in gpus if build in fitting[gpu]), build)
    served = frozenset[Gpu]().union(*newest_for)
    # Drivers and generations move in steps, so there are only a handful of distinct sets to try.
    sets = (chosen for size in range(len(newest_for) + 1) for chosen in combinations(newest_for, size))
    fewest = next(chosen for chosen in sets if frozenset[Gpu]().union(*chosen) == served)
    plan = {newest_for[group]: [gpu for gpu in gpus if gpu in group] for group in fewest}
    return plan, [gpu for gpu in gpus if gpu.capability and gpu not in served]


def last_release(gpu: Gpu, framework: Framework = TORCH) -> tuple[Build | None, bool]:
    """Return the newest build with code for a GPU, on any driver, and whether later releases dropped that GPU."""
    candidates, anywhere = _candidates(framework), replace(gpu, driver=None, driver_cuda=None, glibc=None)
    last = next((build for build in candidates if _runs(build, anywhere, None)), None)
    return last, last is not None and last.release != candidates[0].release
