"""Which builds to pin instead."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from packaging.version import Version

from pooldocs import catalog
from pooldocs.base.codes import Code
from pooldocs.catalog import TORCH, Build, Framework
from pooldocs.compat.verdict import caveats_for, judge
from pooldocs.inventory import Gpu


def _candidates(framework: Framework) -> list[Build]:
    """The builds that we know well enough to recommend. Newest first, and within a release pip's default."""
    trusted = [build for build in catalog.builds(framework) if build.machine_code and build.confidence != "low"]
    return sorted(trusted, key=lambda build: (Version(build.release), build.default), reverse=True)


def _fits(build: Build, gpu: Gpu, python: str | None) -> bool:
    verdict = judge(build, gpu, python)
    has_code = verdict.answer == "yes" or verdict.code == Code.UNKNOWN_DRIVER
    return has_code and all(caveat.trigger for caveat in caveats_for(build, gpu.capability))


def alternatives(
    gpus: Sequence[Gpu], release: str = "", python: str | None = None, framework: Framework = TORCH
) -> dict[Build, str]:
    """Builds that run on all these cards, each with why it is named: the same release first, then the newest."""
    known = [gpu for gpu in gpus if gpu.capability]
    fitting = [build for build in _candidates(framework) if all(_fits(build, gpu, python) for gpu in known)]
    named = {build: "same release" for build in fitting if build.release == release}
    if fitting:
        named.setdefault(fitting[0], "newest")
    return named


def cover(
    gpus: Sequence[Gpu], python: str | None = None, framework: Framework = TORCH
) -> tuple[dict[Build, list[Gpu]], list[Gpu]]:
    """The fewest builds that serve these cards between them, and the cards that no build serves."""
    newest_for: dict[frozenset[Gpu], Build] = {}
    for build in _candidates(framework):
        newest_for.setdefault(frozenset(gpu for gpu in gpus if _fits(build, gpu, python)), build)
    served = frozenset[Gpu]().union(*newest_for)
    # Drivers and generations move in steps, so there are only a handful of distinct sets to try.
    sets = (chosen for size in range(len(newest_for) + 1) for chosen in combinations(newest_for, size))
    fewest = next(chosen for chosen in sets if frozenset[Gpu]().union(*chosen) == served)
    plan = {newest_for[group]: [gpu for gpu in gpus if gpu in group] for group in fewest}
    return plan, [gpu for gpu in gpus if gpu.capability and gpu not in served]


def last_release(gpu: Gpu, framework: Framework = TORCH) -> tuple[Build | None, bool]:
    """The newest build with code for a card, on any driver; and whether later releases have dropped the card."""
    candidates, anywhere = _candidates(framework), replace(gpu, driver=None, glibc=None)
    last = next((build for build in candidates if _fits(build, anywhere, None)), None)
    return last, last is not None and last.release != candidates[0].release
