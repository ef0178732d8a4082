"""Provides the site's own commands and variables, and the programs that are not Python.

Where this machine has such a program, the real one runs. Elsewhere a placeholder notes that it was needed, and the
test is then neither passed nor failed.
"""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pooldocs.base.programs import run_program
from pooldocs.base.wording import listed
from pooldocs.pool.compat.installed.locations import listed_in
from pooldocs.pool.inventory import Pool
from pooldocs.pool.inventory.environment import is_for_python
from pooldocs.pool.modules.names import candidates
from pooldocs.run.rehearsal import host_files, login_lines, modules, storage
from pooldocs.run.rehearsal.environment_sources import EnvironmentSources
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.sandbox import KIT_INSIDE, SHARED
from pooldocs.run.rehearsal.site_commands import is_misspelt, modules_in, programs_in
from pooldocs.schedulers import scheduler_of
from pooldocs.tutorial import Walk
from pooldocs.tutorial.records import STAND_IN_FOLDER

NEEDED_FILE = f"{SHARED}/absent-programs"  # kit/absent-program writes its name there

_ABSENT, _REAL = f"/var/lib{STAND_IN_FOLDER}absent", f"/var/lib{STAND_IN_FOLDER}real"
# A login host usually has these without a module, and the Debian root has not.
_SYSTEM_TOOLS = re.compile(r"cc|c\+\+|gcc|g\+\+|gfortran|c?make|wget|(?:un)?zip|bzip2|xz|which|file|less|tree|bc")
_FOUND_PLACEHOLDER = re.compile(rf"{_ABSENT}/\w+/([\w.+-]+)")  # as `which` prints it
_NOT_FOUND = re.compile(r"([\w.+-]+): command not found|execve\(\): ([\w.+-]+): No such file")
_LACKS_DRIVER = re.compile(r"CUDA driver version is insufficient|no CUDA-capable device|libcuda\.so\.1: cannot open")
_LACKS_NETWORK = re.compile(
    r"Could not resolve host:|unable to resolve host address|NewConnectionError|NameResolutionE"
)


def _is_among(word: str, names: Iterable[str]) -> bool:
    """Tell whether loading this word finds one of the modules, also by a part of its version or by none."""
    return any(name == word or name.startswith((f"{word}/", f"{word}.")) for name in names)


def _links(folder: str, program: str, names: Iterable[str]) -> str:
    links = (f"ln -sf {KIT_INSIDE}/{program} {shlex.quote(f'{folder}/{name}')}" for name in names)
    return "\n".join([f"mkdir -p {folder}", *links])


def _library_folders(program: str) -> Iterator[Path]:
    """Yield the folders of a program's libraries, since Spack names them in the program and in no variable."""
    with suppress(OSError, subprocess.TimeoutExpired):
        yield from (Path(path).parent for path in re.findall(r"=> (/\S+)", run_program(["ldd", program], 30).stdout))


def _installed_at(folder: Path) -> list[Path]:
    """Return what to mount for a folder that a module names: its whole installation, but never a home folder."""
    prefix = host_files.prefix_of(folder) or folder
    is_personal = Path.home().is_relative_to(prefix) or prefix.name.startswith(".")
    return host_files.parts_of(prefix) if is_personal else [prefix]


def _hosts_system() -> Provision:
    """Mount what kit/real-program needs to run a program as this machine would."""
    parts = {"usr": Path("/usr"), "alternatives": Path("/etc/alternatives"), "ld.so.cache": Path("/etc/ld.so.cache")}
    return Provision({name: path for name, path in parts.items() if path.exists()})


class SiteSoftware:
    """The software of some walks of one pool, apart from their Python environments."""

    def __init__(self, pool: Pool, walks: Sequence[Walk], sources: EnvironmentSources) -> None:
        self._pool, self._walks, self._sources = pool, walks, sources
        self._programs, loaded = programs_in(walks), modules_in(walks)
        for_python = [name for env in pool.environments if not env.is_only_programs for name in env.launch.modules]
        provided = [*for_python, *login_lines.loaded_modules(pool)]
        stated = [name for env in pool.environments for name in env.launch.modules if name not in provided]
        self._stated = stated
        own = [name for word in loaded for name in stated if _is_among(word, [name])]
        others = [word for word in loaded if not _is_among(word, {*provided, *stated, *loaded} - {word})]
        others = [word for word in others if word not in (*provided, *stated)]
        self.real: dict[str, Mapping[str, str]] = {}  # the modules of this machine, each with its variables
        for name in dict.fromkeys([*own, *others]):
            if variables := sources.variables_of_module(name, tuple(self.real)):
                self.real[name] = variables
        listed_modules = [word for word in others if pool.modules and candidates(pool.modules, word)]
        self.stand_ins = [name for name in dict.fromkeys([*own, *listed_modules]) if name not in self.real]
        is_listed = pool.modules and not pool.modules.is_incomplete
        absent = [word for word in others if word not in (*self.real, *self.stand_ins)]
        self.unknown = [] if is_listed else absent
        has_own_modules = any(re.search(r"\b(?:module|ml) +use\b|MODULEPATH", walk.text) for walk in walks)
        self._gone = absent if is_listed and not has_own_modules else []
        tools = list(filter(_SYSTEM_TOOLS.fullmatch, self._programs))
        if "python" in self._programs and any(walk.is_plain for walk in walks):  # RHEL has it, and Debian has not
            tools.append("python")
        self.real_tools = [tool for tool in tools if shutil.which(tool, path="/usr/bin")]
        unwrapped = (name for name in pool.commands if name not in pool.wrappers)
        self._absent_tools = [tool for tool in tools if tool not in self.real_tools]
        self._absent_tools += (name for name in unwrapped if any(name in walk.text for walk in walks))

    @property
    def has_placeholders(self) -> bool:
        return bool(self.stand_ins or self._absent_tools)

    def _data(self) -> Iterator[tuple[str, bool]]:
        """Yield each folder that a variable of the site names and the steps use, and whether it can be mounted."""
        areas = storage.folders(self._pool)
        for name, path in self._pool.variables.items():
            is_used = any(name in walk.text or path in walk.text for walk in self._walks)
            is_area = any(Path(area).is_relative_to(path) for area in areas)
            if is_used and re.fullmatch(r"/[^$:]+", path) and not is_area and host_files.can_mount(Path(path)):
                yield path, not self._sources.only_stand_ins and os.access(path, os.R_OK)

    def _real_module(self, name: str, folder: str, provision: Provision) -> list[str]:
        variables = host_files.own_settings(self.real[name])
        found = {each: path for each in self._programs if (path := shutil.which(each, path=variables.get("PATH", "")))}
        named = [path for variable in variables for path in listed_in(variables, variable)]
        named += (each for path in found.values() for each in (Path(path).resolve().parent, *_library_folders(path)))
        provision.add(host_files.mounted(host_files.outermost(each for path in named for each in _installed_at(path))))
        provision.commands.append(_links(folder, "real-program", found))
        return [*(modules.setting(*pair) for pair in variables.items()), modules.setting("PATH", folder)]

    def _stand_in_module(self, name: str, folder: str, provision: Provision) -> list[str]:
        """Return the lines of a module that has only placeholders for its programs.

        Without `programs` in the inventory, any command that the rehearsal lacks may be the module's."""
        owners = [env for env in self._pool.environments if name in env.launch.modules]
        if owners and all(env.programs for env in owners):
            programs = [program for env in owners for program in env.programs]
        else:
            programs = [word for word in self._programs if not is_misspelt(word, self._pool)]
        provision.commands.append(_links(folder, "absent-program", programs))
        if is_for_python(name):  # the root's own python3 must not pass for the module's
            provision.commands.append(_links(f"{folder}_first", "absent-program", ["python3"]))
        return [f'append_path("PATH", "{folder}")\n', modules.setting("PATH", f"{folder}_first")]

    def provide(self) -> Provision:
        provision = host_files.mounted(Path(path) for path, is_here in self._data() if is_here)
        for name, command in self._pool.wrappers.items():
            provision.files[f"/usr/local/bin/{name}"] = f'#!/bin/bash\nexec {command} "$@"\n'
        if self.real or self.real_tools:
            provision.add(_hosts_system())
        for program, tools in (("real-program", self.real_tools), ("absent-program", self._absent_tools)):
            provision.commands += [_links("/usr/local/bin", program, tools)] if tools else []
        lines: dict[str, list[str]] = {name: [] for name in self._stated}
        for number, name in enumerate(self.real):
            lines[name] = self._real_module(name, f"{_REAL}/{number}", provision)
        for number, name in enumerate(self.stand_ins):
            lines[name] = self._stand_in_module(name, f"{_ABSENT}/{number}", provision)
        if any(modules.LOADS.search(walk.text) for walk in self._walks):
            provision.add(modules.lmod_with(lines))
        return provision

    def _is_only_outside(self, program: str) -> bool:
        """Tell whether a plain page's missing command is one of this machine's, such as a script of the site's."""
        is_ours = program in scheduler_of(self._pool).COMMANDS or self._sources.only_stand_ins
        path = os.environ.get("PATH", "").replace(sysconfig.get_path("scripts"), os.devnull)
        return not is_ours and all(walk.is_plain for walk in self._walks) and bool(shutil.which(program, path=path))

    def what_was_lacking(self, needed: str, output: str, has_failed: bool) -> str:
        """Return why the rehearsal cannot judge a step, or an empty string. `needed` is the text of NEEDED_FILE."""
        if self._gone:  # the test fails on that module, whatever else is lacking
            return ""
        if programs := [*needed.split(), *_FOUND_PLACEHOLDER.findall(output)]:
            names = listed(f"`{name}`" for name in programs)
            if absent := [] if {*programs} <= {*self._absent_tools} else self.stand_ins:
                lacks = f"the module {absent[0]}" if len(absent) == 1 else f"the modules {listed(absent)}"
                return f"it needs {names}, and the rehearsal lacks {lacks}. Rehearse on the login host, or use --live"
            return f"it needs {names}, which the rehearsal lacks. Use --live"
        if not has_failed:
            return ""
        if program := next(filter(self._is_only_outside, map("".join, _NOT_FOUND.findall(output))), None):
            return f"it needs `{program}`, which this machine has and the rehearsal lacks. Use --live"
        if "nvidia-smi (simulated): error" in output:
            return "the simulated nvidia-smi does not know these options. Use --live"
        if folder := next((path for path, is_here in self._data() if not is_here and path in output), None):
            return f"it needs the site's files in {folder}. Rehearse it on a machine that has them, or use --live"
        if self.real and _LACKS_DRIVER.search(output):
            return "its program needs a real GPU. Use --live, or give that step `real_gpu=true`"
        if _LACKS_NETWORK.search(output):
            return "it needs the network, which a rehearsal lacks. Use --live"
        return ""
