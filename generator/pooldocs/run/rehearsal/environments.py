"""Puts each environment where its launch looks for it, so that a page's scripts run unchanged."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence

from pooldocs import catalog
from pooldocs.base.findings import NoAnswer
from pooldocs.base.wording import listed
from pooldocs.inventory import Environment, Pool
from pooldocs.records import STAND_IN_FOLDER
from pooldocs.run.rehearsal import conda, images, modules, python, wheels
from pooldocs.run.rehearsal.packages import Packages, host_mounts
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.sandbox import INSIDE, KIT_INSIDE
from pooldocs.tutorial import Walk, action_of, is_taken

_BARE_PYTHON = "/usr/local/libexec/python"
_SHARED = f"/home{STAND_IN_FOLDER}shared"  # the machines share /home
_LOADS = re.compile(r"\b(?:module|ml) ")
_USES_DOCKER = re.compile(r"(?im)^\s*(?:universe *= *docker\b|docker_image *=|docker run\b)")
_STARTS_AN_ADDRESS = re.compile(
    r"(?:container_image *= *|(?:apptainer|singularity) (?:exec|run) .*?)(docker://[\w./:@-]+)"
)
_ALREADY_SET = ("HOME", "USER", "LOGNAME")


def _lesson_text(walk: Walk) -> str:
    """Of the steps that every rehearsal of it takes."""
    taken = filter(None, (action_of(step) for step in walk.steps if is_taken(step, "steps")))
    return "\n".join(action.snippet.text for action in taken)


def _container_obstacle(walk: Walk) -> str:
    text = _lesson_text(walk)
    if _USES_DOCKER.search(text):
        return "Docker is not rehearsed. Use `container_image` or Apptainer, or mark the steps `untested`"
    known = {catalog.image_name(env.launch.place) for env in walk.pool.environments if env.launch.kind == "image"}
    for address in _STARTS_AN_ADDRESS.findall(text):
        if catalog.image_name(address) not in known:
            return f"a rehearsal has no network, and stands in for {address} only if an environment has that `image`"
    return ""


def obstacle(walk: Walk) -> str:
    """Why a walk cannot be rehearsed on this machine as it is, or nothing."""
    if "import torch" in walk.text and not host_mounts("torch"):
        return "a rehearsal computes with PyTorch on the CPU, and it is missing. Run: pip install torch==2.13.0"
    for env in walk.environments:
        packages = Packages(env)
        is_essential = env.launch.own or any(build.framework != catalog.TORCH for build in env.builds)
        if packages.missing and is_essential:
            return f"environment {env} needs {listed(packages.missing)}. `pooldocs test --install` fetches that, once"
    return _container_obstacle(walk)


def _parts(env: Environment, text: str) -> Iterator[str]:
    launch = env.launch
    if launch.modules and _LOADS.search(text):
        yield "real Lmod with stand-in modules"
    if launch.kind == "image":
        yield "real Apptainer with a stand-in for the image"
    elif launch.kind == "venv":
        yield "a real venv"
    elif launch.kind == "conda" and re.search(r"\bconda (?:activate|run)", text):
        yield "real conda"
    if launch.own and launch.kind != "image" and "pip install" in text:
        yield "real pip with stand-ins for the wheels"
    for build in env.builds:
        if build.framework != catalog.TORCH and re.search(rf"\b(?:import|from) {build.framework.name}\b", text):
            yield f"real {build.framework} {build.release} on the CPU"


def software_of(walk: Walk) -> list[str]:
    """What a label says of a walk's environments."""
    text = _lesson_text(walk)
    named = (env for env in walk.pool.environments if env.launch.is_named_in(text))
    return list(dict.fromkeys(part for env in named for part in _parts(env, text)))


def _prefix(env: Environment) -> Provision:
    """A venv or conda environment. A member's own has no packages, and of a venv there is nothing yet."""
    launch, packages = env.launch, Packages(env)
    if launch.own and launch.kind == "venv":
        return Provision()
    folder = launch.word if launch.own else shlex.quote(launch.folder or f"{conda.NAMED}/{launch.place}")
    pointers = wheels.path_file([f"{INSIDE}/packages/pip"] if launch.own else packages.folders)
    script = f"{KIT_INSIDE}/make-environment.sh"
    command = f"bash -e {script} {_BARE_PYTHON} {launch.kind} {folder} {shlex.quote(pointers)}"
    return Provision(shared_commands=[command]) if launch.own else Provision(commands=[command])


def _places_of_members(environments: Sequence[Environment]) -> Provision:
    """`$SCRATCH` and its like get a folder that all machines see. So does `/scratch`, in `/scratch/$USER`."""
    provision = Provision()
    for launch in (env.launch for env in environments if env.launch.own):
        for name in (name for name in launch.variables if name not in _ALREADY_SET):
            value = name.lower()
            if launch.place.startswith((f"${name}", f"${{{name}}}")):
                value = f"{_SHARED}/{value}"
            provision.variables.append(f"export {name}={value}")
        above = launch.place.partition("$")[0].rpartition("/")[0]
        if above.startswith("/") and not f"{above}/".startswith("/home/"):
            real, link = shlex.quote(f"{_SHARED}{above}"), shlex.quote(above)
            provision.commands.append(f'mkdir -p {real} "$(dirname {link})"\n[ -e {link} ] || ln -s {real} {link}')
    return provision


def _is_activated(env: Environment, text: str) -> bool:
    """An interpreter's folder may be a venv too, which a page shows by activating it."""
    launch = env.launch
    if launch.kind == "python":
        return bool(launch.folder) and f"{launch.folder}/bin/activate" in text
    return launch.kind in ("venv", "conda") and launch.is_named_in(text)


def _interpreters(pool: Pool, text: str) -> Provision:
    provision = python.provide()
    activated = [env for env in pool.environments if _is_activated(env, text)]
    for env in pool.environments:
        launch = env.launch
        provision.mounts |= Packages(env).mounts
        if env in activated:
            provision.add(_prefix(env))
        elif launch.kind == "python":
            provision.files[env.python] = python.interpreter(Packages(env).folders)
        if launch.kind == "venv" and launch.own and not launch.modules and "venv" in text:
            provision.files |= python.programs("/usr/local/bin", version=env.python_version)
    if activated or "venv" in text:
        provision.libraries.append(f"{INSIDE}/libpython")  # a venv's Python is a link to the program itself
        provision.files[_BARE_PYTHON] = python.interpreter()
    return provision


def provide(pool: Pool, walks: Sequence[Walk]) -> Provision:
    """A program is set up only if the pool has it and the walks name it, since that takes time. Raises NoAnswer."""
    text, environments = "\n".join(walk.text for walk in walks), pool.environments
    kinds = {env.launch.kind for env in environments}
    provision = _interpreters(pool, text)
    provision.add(_places_of_members(environments))
    if any(env.launch.modules for env in environments) and _LOADS.search(text):
        provision.add(modules.provide(environments))
    if "image" in kinds and re.search(r"(?i)\b(?:apptainer|singularity|container_image)", text):
        provision.add(images.provide(environments))
    if "conda" in kinds and re.search(r"\bconda\b", text):
        provision.add(conda.provide(environments))
    if re.search(r"\bpip3?\b", text):
        provision.add(wheels.provide(environments))
    return provision


def install_packages(walks: Sequence[Walk], report: Callable[[str], None]) -> list[str]:
    """Puts into the cache what their environments lack. Returns why that failed, for each where it did."""
    failures = []
    for env in dict.fromkeys(env for walk in walks for env in walk.environments):
        if missing := Packages(env).missing:
            report(f"Installing {listed(missing)} for environment {env}, once.")
            try:
                Packages(env).install()
            except NoAnswer as problem:
                failures.append(str(problem))
    return failures
