"""Says why a walk cannot be rehearsed on this machine."""

import re
from collections.abc import Sequence
from contextlib import suppress

from packaging.requirements import Requirement

from pooldocs.base.findings import NoAnswer
from pooldocs.base.wording import as_sentence, listed
from pooldocs.pool import catalog
from pooldocs.run.rehearsal.environment_sources import EnvironmentSources
from pooldocs.run.rehearsal.hardware import MAX_WORKERS, needed_workers
from pooldocs.run.rehearsal.local_environment import LocalEnvironment
from pooldocs.run.rehearsal.site_commands import programs_in
from pooldocs.run.rehearsal.site_software import SiteSoftware
from pooldocs.run.rehearsal.stand_in import StandIn, host_mounts
from pooldocs.tutorial import Walk

_NO_TORCH = (
    "a rehearsal computes with PyTorch on the CPU, and it is missing. "
    'Install pooldocs with its extra: run `pip install ".[rehearsal]"` in its clone'
)
_USES_DOCKER = re.compile(r"(?im)^\s*(?:universe *= *docker\b|docker_image *=|docker run\b)")
_STARTS_AN_ADDRESS = re.compile(
    r"(?:container_image *= *|(?:apptainer|singularity) (?:exec|run) .*?)(docker://[\w./:@-]+)"
)


def _container_obstacle(walk: Walk) -> str:
    text = walk.lesson_text
    if _USES_DOCKER.search(text):
        return "Docker is not rehearsed. Use `container_image` or Apptainer, or mark the steps `untested`"
    known = {catalog.image_name(env.launch.place) for env in walk.pool.environments if env.launch.kind == "image"}
    for address in _STARTS_AN_ADDRESS.findall(text):
        if catalog.image_name(address) not in known:
            return f"a rehearsal has no network, and stands in for {address} only if an environment has that `image`"
    return ""


def _is_imported(requirement: str, walk: Walk) -> bool:
    return walk.imports(Requirement(requirement).name.replace("-", "_"))


def _absent_program(walk: Walk, sources: EnvironmentSources) -> str:
    """Return which program of an environment the steps need, if only that environment's Python is here."""
    for env in walk.environments:
        known = [*env.programs, *(["nvcc"] if env.has_toolkit else ())]
        is_partial = known and not env.is_only_programs and not isinstance(sources.of(env), LocalEnvironment)
        if needed := [f"`{name}`" for name in programs_in([walk]) if name in known] if is_partial else []:
            return f"it needs {listed(needed)} of environment {env}, which this machine lacks. Use --live"
    return ""


def _lacks_torch(walk: Walk, sources: EnvironmentSources) -> bool:
    if not walk.imports("torch") or host_mounts("torch"):
        return False
    with suppress(NoAnswer):  # the walk reports that itself
        return not walk.environments or any(isinstance(sources.of(env), StandIn) for env in walk.environments)
    return False


def what_python_lacks(walks: Sequence[Walk], sources: EnvironmentSources) -> list[str]:
    """Return a sentence if this installation of pooldocs can rehearse none of the walks."""
    return [as_sentence(_NO_TORCH)] if all(_lacks_torch(walk, sources) for walk in walks) else []


def why_not_rehearsed(walk: Walk, sources: EnvironmentSources) -> str:
    """Return why a walk cannot be rehearsed on this machine, or an empty string if it can."""
    if walk.is_plain and len(workers := set(needed_workers([walk]))) > MAX_WORKERS:
        return f"it needs {len(workers)} workers, and a rehearsal has at most {MAX_WORKERS}"
    if walk.is_plain and (unknown := SiteSoftware(walk.pool, [walk], sources).unknown):
        return f"it loads {listed(unknown)}, which neither this machine nor the inventory has. Use --live"
    if walk.worker and walk.worker.has_amd and (walk.uses_gpus or walk.environments):
        return "AMD's GPUs are not simulated. Use a live run for this test"
    try:
        stand_ins = [source for source in map(sources.of, walk.environments) if isinstance(source, StandIn)]
    except NoAnswer as problem:
        return str(problem)
    if _lacks_torch(walk, sources):
        return _NO_TORCH
    for source in stand_ins:
        env = source.env
        is_essential = env.launch.own or any(build.framework != catalog.TORCH for build in env.builds)
        if source.missing and (is_essential or any(_is_imported(each, walk) for each in source.missing)):
            return f"environment {env} needs {listed(source.missing)}. `pooldocs test --install` fetches that, once"
    return _absent_program(walk, sources) or _container_obstacle(walk)
