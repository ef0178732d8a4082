"""Provides the real Lmod, with a modulefile for each module that the inventory names."""

from collections.abc import Sequence

from pooldocs.inventory import Environment
from pooldocs.records import STAND_IN_FOLDER
from pooldocs.run.rehearsal import conda, python
from pooldocs.run.rehearsal.packages import Packages
from pooldocs.run.rehearsal.provision import Provision

_LMOD = "/etc/profile.d/lmod.sh"
_MODULEFILES = "/etc/lmod/modules"
_SOFTWARE = f"/var/lib{STAND_IN_FOLDER}modules"


def _carrier(env: Environment, environments: Sequence[Environment]) -> str:
    """The module that is taken to hold an environment's packages: if it can be, one that no other loads."""
    of_others = {module for other in environments if other is not env for module in other.launch.modules}
    key_modules = env.launch.key_modules
    return next((module for module in reversed(key_modules) if module not in of_others), key_modules[-1])


def provide(environments: Sequence[Environment]) -> Provision:
    """The inventory does not say what each module is for. So each offers a Python without packages, or conda."""
    paths: dict[str, list[tuple[str, str]]] = {}
    files: dict[str, str] = {}
    for env in environments:
        launch = env.launch
        for module in launch.modules:
            paths.setdefault(module, [])
            if launch.kind in ("modules", "venv", "conda"):
                files |= python.programs(f"{_SOFTWARE}/{module}/bin", version=env.python_version)
                paths[module].append(("PATH", f"{_SOFTWARE}/{module}/bin"))
        if launch.kind == "modules":
            paths[_carrier(env, environments)].append(("PYTHONPATH", ":".join(Packages(env).folders)))
        elif launch.kind == "conda" and launch.modules:
            paths[launch.modules[-1]].append(("PATH", f"{conda.PREFIX}/condabin"))
    for module, changes in paths.items():
        lines = [f'prepend_path("{variable}", "{folders}")\n' for variable, folders in dict.fromkeys(changes)]
        files[f"{_MODULEFILES}/{module}.lua"] = 'whatis("A stand-in, for a rehearsal")\n' + "".join(lines)
    is_there = f"ls {_LMOD}"  # a lab's own root may lack it
    return Provision(files=files, commands=[is_there], profile=[f"source {_LMOD}"])
