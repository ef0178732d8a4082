"""Differences between each environment's pin and the torch that is installed in it."""

import os
from pathlib import Path

from packaging.requirements import Requirement

from pooldocs import catalog
from pooldocs.base.findings import BadInput
from pooldocs.compat.installed import inspect
from pooldocs.inventory import Environment, Pool
from pooldocs.sync.differences import Comparison, Difference


def _packages_with(env: Environment, found: catalog.Build) -> list[str]:
    return [found.requirement if Requirement(package).name == "torch" else package for package in env.packages]


def _difference(pool: Pool, env: Environment, found: catalog.Build) -> Difference:
    # What was written about the old build goes. Of a build that the catalog lacks, the binary is all that is known.
    known = catalog.find_build(str(found))
    architectures = None if known.machine_code is not None else found.architectures or None
    keys: dict[str, object] = {"torch": str(found)} if env.has_torch_key else {"packages": _packages_with(env, found)}
    keys |= {"architectures": architectures, "cuda": None if known.cuda else found.cuda}
    edits = tuple((("pools", pool.name, "environments", env.name, key), value) for key, value in keys.items())
    return Difference(f"environment {env.name}", f"torch {found} is installed, and the pin is {env.torch}", edits)


def _why_not(env: Environment) -> str:
    if env.launch.own:
        return "each member has their own"
    if not env.torch:
        return "only PyTorch can be read"
    if not env.python.startswith("/"):
        return "the inventory does not tell where its files are"
    return "" if os.path.lexists(env.python) else f"{env.python} is not on this machine"


def compare_environments(pool: Pool, comparison: Comparison) -> None:
    for env in pool.environments:
        if why := _why_not(env):
            comparison.notes.append(f"Environment {env.name} was not compared: {why}.")
            continue
        try:
            found = inspect(Path(env.python)).build
        except BadInput as problem:
            comparison.notes.append(f"Environment {env.name} was not compared. {problem.findings[0].message}")
            continue
        if not env.build.pins(found):
            comparison.differences.append(_difference(pool, env, found))
