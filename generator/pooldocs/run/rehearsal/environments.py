"""Puts each environment where the inventory says it is, so that a page's scripts run unchanged."""

import re
import shlex
from collections.abc import Sequence

from pooldocs.pool.inventory import Environment, Pool
from pooldocs.run.rehearsal import conda, images, jupyter, modules, wheels
from pooldocs.run.rehearsal.environment_sources import EnvironmentSource, EnvironmentSources, PackageSource
from pooldocs.run.rehearsal.host_setup import KIT, BaseSystem
from pooldocs.run.rehearsal.local_environment import LocalEnvironment
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.python import own_python
from pooldocs.run.rehearsal.sandbox import KIT_INSIDE
from pooldocs.run.rehearsal.stand_in import StandIn
from pooldocs.tutorial import Walk


def _venv_or_conda(packages: PackageSource) -> Provision:
    """Make a venv or conda environment. If users make their own, conda's starts empty and a venv is not made."""
    launch, python = packages.env.launch, packages.python
    if launch.own and launch.kind == "venv":
        return Provision()
    folder = launch.word if launch.own else shlex.quote(launch.folder or f"{conda.NAMED}/{launch.place}")
    pointers = wheels.path_file([packages.pip] if launch.own else packages.folders)
    script, bare = f"{KIT_INSIDE}/make-environment.sh", f"/usr/local/libexec/{python.name}"
    command = f"bash -e {script} {bare} {launch.kind} {folder} {shlex.quote(pointers)}"
    files = {bare: python.interpreter()}
    return (
        Provision(files=files, shared_commands=[command]) if launch.own else Provision(files=files, commands=[command])
    )


def _is_activated(env: Environment, text: str) -> bool:
    """Return whether the text activates the environment. An interpreter's folder may also be a venv."""
    launch = env.launch
    if launch.kind == "python":
        return bool(launch.folder) and f"{launch.folder}/bin/activate" in text
    return launch.kind in ("venv", "conda") and launch.is_named_in(text)


def _around_packages(packages: PackageSource, text: str) -> Provision:
    """Make the interpreter, venv or conda environment that leads to packages which are stored elsewhere."""
    env, launch, python = packages.env, packages.env.launch, packages.python
    provision = python.provide()
    provision.mounts |= packages.mounts
    if _is_activated(env, text):
        provision.add(_venv_or_conda(packages))
    elif launch.kind == "python":
        provision.files[env.python] = python.interpreter(packages.folders)
        if launch.folder and env.python.endswith("/python"):
            provision.files[f"{launch.folder}/bin/torchrun"] = (KIT / "torchrun").read_text()
    if launch.kind == "venv" and launch.own and not launch.modules and "venv" in text:
        provision.files |= python.programs("/usr/local/bin", version=env.python_version)
    if _is_activated(env, text) or "venv" in text:
        provision.libraries.append(python.libraries)  # a venv's Python is a link to the program itself
    return provision


def provide(pool: Pool, walks: Sequence[Walk], sources: EnvironmentSources, system: BaseSystem) -> Provision:
    """Set up the environments. Setting up a program takes time, so only those that the walks name are included."""
    text = "\n".join(walk.text for walk in walks)
    environments = [env for env in pool.environments if not env.is_only_programs]  # site_software.py has the others
    entered = dict.fromkeys(env for walk in walks for env in walk.environments if env in environments)
    # If two environments need the same module or program, the later one gets it.
    places = {env.launch.place for env in entered} - {""}
    others = (env for env in environments if env not in entered and env.launch.place not in places)
    chosen: list[EnvironmentSource] = [*map(StandIn, others), *map(sources.of, entered)]
    kinds = {env.launch.kind for env in environments}
    provision = own_python().provide()
    for source in chosen:
        if not isinstance(source, LocalEnvironment):
            provision.add(_around_packages(source, text))
        elif not source.is_image:
            provision.add(source.provide())
    if any(env.launch.modules for env in environments) and modules.LOADS.search(text):
        provision.add(modules.provide(chosen))
    if "image" in kinds and re.search(r"(?i)\b(?:apptainer|singularity|container_image)", text):
        provision.add(images.provide(chosen, system))
    if "conda" in kinds and re.search(r"\bconda\b", text):
        provision.add(conda.provide(chosen))
    if re.search(r"\bpip3?\b", text):
        substitutes = [source for source in chosen if not isinstance(source, LocalEnvironment)]
        pythons = dict.fromkeys([own_python(), *(source.python for source in substitutes)])
        real = list(map(jupyter.wheels_for, pythons)) if jupyter.INSTALLS.search(text) else []
        provision.add(wheels.provide(substitutes, real))
    return provision
