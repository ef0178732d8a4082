"""Recommends the builds that run on a pool's GPUs."""

from collections.abc import Sequence

from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed
from pooldocs.pool import catalog, compat
from pooldocs.pool.inventory import Environment, Gpu, Kind, Pool
from pooldocs.schedulers import scheduler_of


def described(kinds: Sequence[Kind]) -> str:
    """Return a phrase such as `NVIDIA GeForce GTX 1080 (6.1) on gpu-a and gpu-c`."""
    return listed(
        f"{same[0].gpu.name} ({same[0].gpu.target or 'capability unknown'}) on "
        + listed((host for kind in same for host in kind.hosts), most=4)
        for same in grouped(kinds, lambda kind: kind.gpu.name)
    )


def pin_of(build: catalog.Build) -> str:
    return str(build) if build.framework == catalog.TORCH else build.requirement


def _as_keys(build: catalog.Build, served: Sequence[Gpu]) -> list[str]:
    name = "-".join(filter(None, [build.framework.name, build.release, build.variant]))
    pin = f"torch: {build}" if build.framework == catalog.TORCH else f'packages: ["{build.requirement}"]'
    return [f"  {name}:  # {listed(served)}", f"    python: /shared/envs/{name}/bin/python", f"    {pin}"]


def advice(pool: Pool, framework: catalog.Framework = catalog.TORCH, env: Environment | None = None) -> str:
    """Say which builds to pin so that every GPU has one. `env` is the environment that would get the pin."""
    if framework not in catalog.FRAMEWORKS:
        rebuild = f"Install a build of {framework} for these GPUs and run `pooldocs sync --environments --write`"
        return f"{rebuild}, or add an environment without it."
    kinds = compat.kinds_for(None, pool)
    gpus = [kind.gpu for kind in kinds if kind.gpu.is_covered_by_catalog]
    judged = [gpu for gpu in gpus if gpu.capability and (gpu.driver or gpu.driver_cuda)]
    doubt = []
    if unknown := [kind for kind in kinds if kind.gpu in gpus and kind.gpu not in judged]:
        doubt.append(f"Not judged, since the capability or the driver is not known: {described(unknown)}.")
    if others := [kind for kind in kinds if not kind.gpu.is_covered_by_catalog]:
        doubt.append(
            f"Not judged for this advice, since the catalog has no builds for Arm or AMD: {described(others)}."
        )
    which = "the NVIDIA GPUs in x86 hosts" if others else "the GPUs" if unknown else "every GPU"
    which += " whose capability and driver are known" if unknown else ""
    if not judged:
        if driverless := [gpu for gpu in gpus if gpu.capability]:
            doubt.append(scheduler_of(pool).how_to_read_driver(pool, driverless[0].host))
        return "\n".join(["No build can be recommended.", *doubt])
    pinned = env.build_of(framework) if env else None
    python = env.python_version if env else None
    if builds := compat.alternatives(gpus, pinned.release if pinned else "", python, framework):
        if pinned in builds:
            builds = {pinned: "pinned in the inventory"} | {
                each: why for each, why in builds.items() if why == "newest"
            }
        named = ", ".join(f"{pin_of(build)} ({why})" for build, why in builds.items())
        return "\n".join([f"Builds that run on {which}: {named}.", *doubt])
    plan, unserved = compat.cover(gpus, python, framework)
    lines = [f"No single build runs on {which}."]
    if plan:
        lines = [f"{lines[0]} The fewest environments that do:", "environments:"]
    for build, served in plan.items():
        lines += _as_keys(build, served)
    if unserved:
        names = listed(f"{gpu.name} on {gpu.host}" for gpu in unserved)
        lines.append(f"No known build runs on {names}: change the driver or Python, or give the GPU an `exclude`.")
    return "\n".join([*lines, *doubt])
