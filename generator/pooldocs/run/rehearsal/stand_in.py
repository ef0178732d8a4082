"""A stand-in for an environment that is neither on this machine nor built from its pins.

PyTorch, NumPy and pip are this machine's own. All other packages are the real ones, without the parts that only a GPU
needs, and are installed into the cache.
"""

import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pooldocs.pool import catalog
from pooldocs.pool.inventory import Environment
from pooldocs.run.rehearsal.cache import cached, cached_path
from pooldocs.run.rehearsal.installing import Report, run_installer, uv
from pooldocs.run.rehearsal.python import Python, own_python
from pooldocs.run.rehearsal.sandbox import INSIDE

HOST_PACKAGES = ("torch", "numpy", "pip")


def _with_requirements(name: str) -> list[metadata.Distribution]:
    """Return a package and all that it requires, as far as they are installed here."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [Requirement(name)]
    done = set()
    while waiting:
        wanted = waiting.pop()
        key = canonicalize_name(wanted.name)
        if (key, frozenset(wanted.extras)) in done:
            continue
        done.add((key, frozenset(wanted.extras)))
        with suppress(metadata.PackageNotFoundError):
            found[key] = metadata.distribution(key)
            for required in map(Requirement, found[key].requires or ()):
                extras = ({"extra": extra} for extra in ("", *wanted.extras))
                if required.marker is None or any(map(required.marker.evaluate, extras)):
                    waiting.append(required)
    return list(found.values())


@cache
def host_mounts(name: str) -> dict[str, Path]:
    """Return the mounts for a package of this machine and its requirements: their top files in site-packages."""
    mounts = {}
    for distribution in _with_requirements(name):
        for top in {file.parts[0] for file in distribution.files or ()} - {"..", "__pycache__"}:
            if (path := Path(str(distribution.locate_file(top)))).exists():
                mounts[f"packages/{name}/{top}"] = path
    return mounts


def _is_met_by_the_host(requirement: Requirement) -> bool:
    name = canonicalize_name(requirement.name)
    if name not in HOST_PACKAGES or requirement.url:
        return False
    return name == "torch" or (bool(host_mounts(name)) and metadata.version(name) in requirement.specifier)


@dataclass(frozen=True)
class StandIn:
    env: Environment

    @property
    def python(self) -> Python:
        return own_python()

    @property
    def pip(self) -> str:
        """A folder that has pip, and nothing else."""
        return f"{INSIDE}/packages/pip"

    @property
    def to_install(self) -> list[str]:
        """The requirements that the cache must hold, in their versions for the CPU."""
        others = [
            each for each in self.env.requirements if not catalog.framework_of(each) and not _is_met_by_the_host(each)
        ]
        builds = [build for build in self.env.builds if build.framework != catalog.TORCH]
        return sorted([*map(str, others), *(f"{build.framework.name}=={build.release}" for build in builds)])

    @property
    def _recipe(self) -> object:
        return self.to_install, bool(self.env.torch), sysconfig.get_config_var("SOABI")

    @property
    def installed(self) -> Path | None:
        folder = cached_path("packages", self._recipe)
        return folder if self.to_install and folder.is_dir() else None

    @property
    def missing(self) -> list[str]:
        return [] if self.installed else self.to_install

    @property
    def _from_the_host(self) -> list[str]:
        """The packages taken from this machine. A shared PyTorch usually has NumPy, but a user's own may not."""
        names = {canonicalize_name(each.name) for each in self.env.requirements if _is_met_by_the_host(each)} | {"pip"}
        wanted = {*names, "numpy"} if self.env.torch and not self.env.launch.own else names
        return [name for name in HOST_PACKAGES if name in wanted]

    @property
    def mounts(self) -> dict[str, Path]:
        mounts = {name: path for package in self._from_the_host for name, path in host_mounts(package).items()}
        return mounts | ({f"packages/{self.installed.name}": self.installed} if self.installed else {})

    @property
    def folders(self) -> list[str]:
        """The folders for `sys.path`, inside the sandbox."""
        names = [self.installed.name] if self.installed else []
        return [f"{INSIDE}/packages/{name}" for name in (*names, *self._from_the_host)]

    def source_of(self, requirement: Requirement) -> tuple[str, str] | None:
        """Return the version that stands in for a requirement, and its folder inside the sandbox."""
        framework = catalog.framework_of(requirement)
        build = self.env.build_of(framework) if framework else None
        if _is_met_by_the_host(requirement):
            name = canonicalize_name(requirement.name)
            return str(build) if build else metadata.version(name), f"{INSIDE}/packages/{name}"
        if not self.installed:
            return None
        real = metadata.distributions(name=requirement.name, path=[str(self.installed)])
        version = build.release if build else next((distribution.version for distribution in real), None)
        return (version, f"{INSIDE}/packages/{self.installed.name}") if version else None

    def install(self, report: Report = lambda line: None) -> None:
        """Install the missing packages into the cache, or raise NoAnswer."""
        if self.missing:
            cached("packages", self._recipe, partial(_install, self.env, self.to_install, report))


def _install(env: Environment, requirements: Iterable[str], report: Report, folder: Path) -> None:
    with tempfile.NamedTemporaryFile("w") as overrides:
        # Packages that require torch use this machine's.
        overrides.write("torch; sys_platform == 'never'" if env.torch else "")
        overrides.flush()
        options = ["--compile-bytecode", "--python", sys.executable, "--override", overrides.name]
        command = uv("pip", "install", *options, "--target", str(folder), "--", *requirements)
        advice = "Check its `packages`, and that pooldocs was installed with `[rehearsal]`."
        run_installer(command, what=f"the packages of environment {env}", advice=advice, report=report)
