"""Writes the phrases of a record's label that say which software was real and which was a stand-in."""

import re
from collections.abc import Iterator

from pooldocs.base.wording import listed
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Environment
from pooldocs.run.rehearsal import jupyter, ssh
from pooldocs.run.rehearsal.environment_sources import EnvironmentSource, EnvironmentSources
from pooldocs.run.rehearsal.local_environment import LocalEnvironment
from pooldocs.run.rehearsal.modules import LOADS
from pooldocs.run.rehearsal.site_software import SiteSoftware
from pooldocs.run.rehearsal.stand_in import StandIn
from pooldocs.tutorial import Walk

_STARTS_PYTHON = re.compile(r"\b(?:python[\d.]*|torchrun) ")
_PROGRAMS = {
    jupyter.INSTALLS: "real JupyterLab",
    ssh.CONNECTS: "real SSH",
    re.compile(r"\btorchrun\b|\btorch\.distributed\.run\b"): "real torchrun",
}


def _parts(source: EnvironmentSource, walk: Walk) -> Iterator[str]:
    launch, is_found, text = source.env.launch, isinstance(source, LocalEnvironment), walk.lesson_text
    if launch.modules and LOADS.search(text):
        yield "real Lmod with copies of the modules' settings" if is_found else "real Lmod with stand-in modules"
    if launch.kind == "image":
        yield "real Apptainer with the image itself" if is_found else "real Apptainer with a stand-in for the image"
    elif is_found:
        yield "the environment as it is installed"
    elif launch.kind == "venv":
        yield "a real venv"
    if launch.kind == "conda" and re.search(r"\bconda (?:activate|run)", text):
        yield "real conda"
    if launch.own and launch.kind != "image" and "pip install" in text:
        yield "real pip with stand-ins for the wheels"
    for build in source.env.builds if isinstance(source, StandIn) else ():
        if build.framework != catalog.TORCH and walk.imports(build.framework.name):
            yield f"real {build.framework} {build.release} on the CPU"


def _named(walk: Walk) -> list[Environment]:
    return [env for env in walk.environments if walk.names(env, walk.lesson_text) and not env.is_only_programs]


def software_of(walk: Walk, sources: EnvironmentSources) -> list[str]:
    text = walk.lesson_text
    parts = [part for env in _named(walk) for part in _parts(sources.of(env), walk)]
    own = SiteSoftware(walk.pool, [walk], sources)
    parts += [f"the real {listed([*own.real, *own.real_tools])}"] if own.real or own.real_tools else []
    parts += [f"an empty stand-in for the module {name}" for name in own.stand_ins]
    parts += [f"{command} in place of {name}" for name, command in walk.pool.wrappers.items() if name in text]
    parts += (words for pattern, words in _PROGRAMS.items() if pattern.search(text))
    return list(dict.fromkeys(parts))


def _build(source: EnvironmentSource, pin: catalog.Build) -> str:
    if isinstance(source, StandIn):
        return f"a stand-in for {pin.title}"
    if isinstance(source, LocalEnvironment) and not any(map(pin.pins, source.builds)):
        other = listed(build.title for build in source.builds if build.framework == pin.framework)
        return f"{other or 'nothing'} in the place of {pin.title}"
    return f"the pinned {pin.title}"


def ran_with(walk: Walk, sources: EnvironmentSources) -> str:
    """Return which build was used for each framework that the walk's steps import.

    Another package may import a framework too. So if the steps start Python and import none, each stand-in is named."""
    pins = [(env, pin) for env in _named(walk) for pin in env.builds]
    used = [(env, pin) for env, pin in pins if walk.imports(pin.framework.name)]
    if not used and _STARTS_PYTHON.search(walk.lesson_text):
        used = [(env, pin) for env, pin in pins if isinstance(sources.of(env), StandIn)]
    return listed(_build(sources.of(env), pin) for env, pin in used)
