"""Provides the real Lmod, with a modulefile for each module that the inventory names."""

import json
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence

from pooldocs.pool.compat.installed.locations import is_list_of_folders
from pooldocs.pool.inventory import Environment
from pooldocs.run.rehearsal import conda
from pooldocs.run.rehearsal.environment_sources import EnvironmentSource
from pooldocs.run.rehearsal.local_environment import LocalEnvironment
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.tutorial.records import STAND_IN_FOLDER

LOADS = re.compile(r"\b(?:module|ml) ")
_LMOD = "/etc/profile.d/lmod.sh"
_HEADER = 'whatis("A stand-in, for a rehearsal")\n'
_MODULEFILES = "/etc/lmod/modules"
_SOFTWARE = f"/var/lib{STAND_IN_FOLDER}modules"


def _main_module(env: Environment, sources: Sequence[EnvironmentSource]) -> str:
    """Choose the module that provides an environment's packages, if possible one that no other environment loads."""
    of_others = {module for other in sources if other.env is not env for module in other.env.launch.modules}
    key_modules = env.launch.key_modules
    return next((module for module in reversed(key_modules) if module not in of_others), key_modules[-1])


def setting(variable: str, value: str) -> str:
    """Return a line of a modulefile. Lua's strings are written like JSON's."""
    function = "prepend_path" if is_list_of_folders(variable) else "setenv"
    return f"{function}({json.dumps(variable)}, {json.dumps(value, ensure_ascii=False)})\n"


def lmod_with(settings: Mapping[str, Sequence[str]]) -> Provision:
    files = {f"{_MODULEFILES}/{name}.lua": _HEADER + "".join(dict.fromkeys(lines)) for name, lines in settings.items()}
    is_there = f"ls {_LMOD}"  # a site's own root may lack Lmod
    return Provision(files=files, commands=[is_there], profile=[f"source {_LMOD}"])


def adding_to_path(modules: Sequence[str], folder: str) -> Provision:
    """Make each module put a folder on the PATH. The line is appended, since an environment may load the module too."""
    provision = lmod_with({})
    for file in (f"{_MODULEFILES}/{module}.lua" for module in modules):
        provision.commands.append(f"mkdir -p {shlex.quote(posixpath.dirname(file))}")
        provision.commands.append(f"printf %s {shlex.quote(setting('PATH', folder))} >>{shlex.quote(file)}")
    return provision


def provide(sources: Sequence[EnvironmentSource]) -> Provision:
    """Write the modulefiles.

    The inventory does not say what each module is for, so each offers conda or a Python without packages. If the
    environment is on this machine, one module also sets all the variables that the real modules set."""
    lines: dict[str, list[str]] = {}
    files: dict[str, str] = {}
    for source in (source for source in sources if source.env.launch.modules):
        env, launch, main = source.env, source.env.launch, _main_module(source.env, sources)
        for module in launch.modules:
            lines.setdefault(module, [])
            if launch.kind in ("modules", "venv") and not isinstance(source, LocalEnvironment):
                files |= source.python.programs(f"{_SOFTWARE}/{module}/bin", version=env.python_version)
                lines[module].append(setting("PATH", f"{_SOFTWARE}/{module}/bin"))
        if isinstance(source, LocalEnvironment):
            lines[main] += (setting(*pair) for pair in source.variables.items())
            if source.has_system_python:
                files |= {f"{_SOFTWARE}/{main}/bin/{name}": source.interpreter for name in ("python", "python3")}
                lines[main].append(setting("PATH", f"{_SOFTWARE}/{main}/bin"))
        elif launch.kind == "modules":
            lines[main].append(setting("PYTHONPATH", ":".join(source.folders)))
        if launch.kind == "conda":
            lines[launch.modules[-1]].append(setting("PATH", f"{conda.PREFIX}/condabin"))
    provision = lmod_with(lines)
    provision.files |= files
    return provision
