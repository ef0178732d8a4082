"""An environment that is installed on this machine. A rehearsal mounts it, read-only, at its own path.

Only the links to its Python are replaced, by a script that starts the same program with the simulated GPUs.
"""

import platform
import re
import shlex
import sysconfig
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pooldocs.base.findings import BadInput, NoAnswer
from pooldocs.pool.catalog import Build
from pooldocs.pool.compat.installed import Installation, NotHere, read_environment
from pooldocs.pool.compat.installed.locations import SYSTEM, listed_in, venv_settings
from pooldocs.pool.inventory import Environment
from pooldocs.run.rehearsal import host_files
from pooldocs.run.rehearsal.cache import cached
from pooldocs.run.rehearsal.host_setup import KIT
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.sandbox import INSIDE

_PYTHON = re.compile(r"python[\d.]*t?")


@dataclass(frozen=True, eq=False)
class LocalEnvironment:
    env: Environment
    place: Installation
    builds: tuple[Build, ...]

    @property
    def is_image(self) -> bool:
        return self.place.python is None

    @cached_property
    def _python(self) -> Path:
        assert self.place.python
        return self.place.python

    @cached_property
    def _base(self) -> Path:
        """The prefix that holds the standard library of its Python."""
        home = venv_settings(self._python.parent.parent).get("home")
        return Path(home).parent if home else self._python.resolve().parent.parent

    @cached_property
    def _roots(self) -> list[Path]:
        """The folders that are mounted, each under all its names."""
        variables = self.place.variables
        folders = [*self.place.folders, *(folder for name in variables for folder in listed_in(variables, name))]
        folders += (link.resolve() for folder in self.place.folders for link in folder.iterdir() if link.is_symlink())
        prefixes = [self._python.parent.parent, self._base, self._python.resolve().parent.parent]
        prefixes += filter(None, map(host_files.prefix_of, folders))
        parts = [
            part for prefix in dict.fromkeys(prefixes) if prefix not in SYSTEM for part in host_files.parts_of(prefix)
        ]
        return host_files.outermost([*parts, *folders])

    def _original_path(self, path: Path) -> str:
        """Return the sandbox's path for the original of a file, which the scripts in `bin` do not hide."""
        root = next((root for root in self._roots if path.is_relative_to(root)), None)
        return (
            f"{INSIDE}/{host_files.mount_name(root)}/{path.relative_to(root)}" if root else host_files.inside(str(path))
        )

    @property
    def interpreter(self) -> str:
        """The script that starts its Python."""
        home = (
            f"export PYTHONHOME={host_files.inside(f'{self._base.resolve()}/bin')}/.." if self._base in SYSTEM else ""
        )
        script = (KIT / "real-interpreter.sh").read_text().replace("@SETTING@", home)
        return script.replace("@PROGRAM@", shlex.quote(self._original_path(self._python.resolve())))

    @property
    def variables(self) -> dict[str, str]:
        """The variables that its modules set, with the sandbox's paths."""
        own = host_files.own_settings(self.place.variables).items()
        return {name: ":".join(map(host_files.inside, value.split(":"))) for name, value in own}

    @property
    def has_system_python(self) -> bool:
        return not self.is_image and self._python.parent.parent in SYSTEM

    def _replacement_bin(self) -> Path:
        """Return the folder that is mounted over `bin`, in which each Python is our script."""
        folder, real = self._python.parent, self._python.resolve()
        names = sorted(path.name for path in folder.iterdir())
        pythons = [name for name in names if name == self._python.name or _is_same_python(folder / name, real)]
        links = {name: self._original_path(folder / name) for name in names if name not in pythons}

        def fill(cover: Path) -> None:
            for name, target in links.items():
                (cover / name).symlink_to(target)
            for name in pythons:
                (cover / name).write_text(self.interpreter)
                (cover / name).chmod(0o755)

        return cached("bin", (links, pythons, self.interpreter), fill)

    def provide(self) -> Provision:
        """Mount a Python environment. System libraries that it needs and the Debian root lacks come from the host."""
        triplet = sysconfig.get_config_var("MULTIARCH") or f"{platform.machine()}-linux-gnu"
        hosts = [f"{host_files.HOSTS_USR}/{name}" for name in (f"lib/{triplet}", "lib64", "local/lib")]
        provision = Provision({"usr": Path("/usr")}, spare_libraries=[f"/usr/lib/{triplet}", *hosts])
        provision.add(host_files.mounted(self._roots))
        if not self.has_system_python:
            cover = self._replacement_bin()
            provision.mounts[cover.name] = cover
            provision.binds[str(self._python.parent)] = cover.name
        elif self.env.launch.kind == "python":
            provision.files[self.env.python] = self.interpreter
        return provision


def _is_same_python(path: Path, real: Path) -> bool:
    """Return whether a file is a link to this Python, or a copy of it."""
    return bool(_PYTHON.fullmatch(path.name)) and path.is_file() and path.stat().st_size == real.stat().st_size


def find(env: Environment) -> LocalEnvironment | None:
    """Return the environment if it is on this machine and can run here. Raises NoAnswer if it cannot be read."""
    with suppress(NotHere):
        try:
            place, contents = read_environment(env)
        except BadInput as problem:
            raise NoAnswer(f"environment {env} is on this machine. {problem.findings[0].message}") from None
        python = place.python
        if python and not python.is_file():
            raise NoAnswer(f"environment {env} is on this machine, and its {python} is a broken link")
        has_room = host_files.can_mount(python.parent if python else place.path) or (
            python and python.parent.parent in SYSTEM
        )
        if has_room and contents.arch in (None, platform.machine()):
            return LocalEnvironment(env, place, tuple(contents.builds))
    return None
