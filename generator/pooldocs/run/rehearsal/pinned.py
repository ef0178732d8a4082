"""An environment built from its pins, with its own version of Python, by `pooldocs test --install`."""

import platform
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from pooldocs.base.files import cache_folder
from pooldocs.base.findings import BadInput, NoAnswer
from pooldocs.base.wording import listed
from pooldocs.pool import catalog
from pooldocs.pool.compat.installed import installation_at, read_contents
from pooldocs.pool.inventory import Environment
from pooldocs.run.rehearsal.cache import cached, cached_path
from pooldocs.run.rehearsal.installing import Report, run_installer, uv
from pooldocs.run.rehearsal.python import Python, python_at
from pooldocs.run.rehearsal.sandbox import INSIDE

_OUR_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def _find_python(version: str, report: Report) -> str:
    """Return a Python of this version from this machine, or else one that uv fetches into the cache."""
    if version == _OUR_VERSION:
        return sys.executable
    what, advice = f"Python {version}", f"Put a python{version} on the PATH, or let uv reach its downloads."
    find = uv("python", "find", "--system", "--no-project", version)
    with suppress(NoAnswer):
        return run_installer(find, what=what, advice=advice)
    in_the_cache = ["env", f"UV_PYTHON_INSTALL_DIR={cache_folder() / 'pythons'}"]
    install = uv("python", "install", "--no-bin", version)
    run_installer([*in_the_cache, *install], what=what, advice=advice, report=report)
    return run_installer([*in_the_cache, *find], what=what, advice=advice)


@dataclass(frozen=True)
class PinnedEnvironment:
    env: Environment

    @property
    def obstacle(self) -> str:
        """Why installing its pins would not give what the pool has. It is empty if it would."""
        if self.env.arch != platform.machine():
            return f"it is for {self.env.arch}"
        own = listed(build.title for build in self.env.own_builds)
        return f"its {own} is not the official wheel" if own else ""

    @property
    def _version(self) -> str:
        """The Python version from the inventory, or else the nearest to ours for which there are wheels."""
        if self.env.python_version:
            return ".".join(self.env.python_version.split(".")[:2])
        version = _OUR_VERSION
        for build in self.env.builds:
            version = max(version, build.python_min or version, key=catalog.numbers)
            version = min(version, build.python_max or version, key=catalog.numbers)
        return version

    @property
    def _requirements(self) -> list[str]:
        """What is installed. NumPy is added, because a shared PyTorch environment usually has it."""
        usual = ["pip", "numpy<2" if self.env.needs_numpy_1 else "numpy"] if self.env.torch else ["pip"]
        return sorted({*usual, *(self.env.for_pip(str(each)) for each in self.env.requirements)})

    @property
    def _recipe(self) -> object:
        return self._requirements, self._version, self.env.index

    @property
    def _folder(self) -> Path:
        return cached_path("pinned", self._recipe)

    @property
    def is_installed(self) -> bool:
        """Whether it has been built, and its Python has not been removed since."""
        return not self.obstacle and (self._folder / "python").exists()

    @property
    def python(self) -> Python:
        program = (self._folder / "python").resolve()
        return python_at(sys.executable if program == Path(sys.executable).resolve() else str(program))

    @property
    def pip(self) -> str:
        """A folder that has pip, and nothing else."""
        return f"{INSIDE}/{self._folder.name}-pip"

    @property
    def mounts(self) -> dict[str, Path]:
        name, packages = self._folder.name, self._folder / "packages"
        return {name: packages, f"{name}-pip/pip": packages / "pip"}

    @property
    def folders(self) -> list[str]:
        """The folders for `sys.path`, inside the sandbox."""
        return [f"{INSIDE}/{self._folder.name}"]

    def source_of(self, requirement: Requirement) -> tuple[str, str] | None:
        """Return the version that meets a requirement, and its folder inside the sandbox."""
        torch = self.env.build_of(catalog.TORCH)
        if torch and catalog.framework_of(requirement) == catalog.TORCH:
            return str(torch), self.folders[0]
        found = metadata.distributions(name=requirement.name, path=[str(self._folder / "packages")])
        return next(((distribution.version, self.folders[0]) for distribution in found), None)

    def install(self, report: Report) -> None:
        """Build the environment in the cache, or raise NoAnswer."""
        if self.obstacle:
            raise NoAnswer(f"Environment {self.env} cannot be built from its pins: {self.obstacle}.")
        if self._folder.is_dir() and not self.is_installed:
            shutil.rmtree(self._folder, ignore_errors=True)
        cached("pinned", self._recipe, partial(self._fill, report))

    def _fill(self, report: Report, folder: Path) -> None:
        python = Path(_find_python(self._version, report)).resolve()
        options = ["--compile-bytecode", "--python", str(python), "--target", str(folder / "packages")]
        if self.env.index:
            # Like pip, take the best version from either index.
            options += ["--extra-index-url", self.env.index, "--index-strategy", "unsafe-best-match"]
        advice = "Check its pins and `python_version`, the network, and that pooldocs was installed with `[rehearsal]`."
        command = uv("pip", "install", *options, "--", *self._requirements)
        run_installer(command, what=f"environment {self.env}", advice=advice, report=report)
        self._check(folder / "packages")
        (folder / "python").symlink_to(python)

    def _check(self, packages: Path) -> None:
        """Check the installed builds. The label will say that the pin ran, and an index may serve another build."""
        try:
            found = read_contents(installation_at(packages)).builds
        except BadInput as problem:
            raise NoAnswer(f"What uv has installed for {self.env} is damaged. {problem.findings[0].message}") from None
        for pin in self.env.builds:
            if not any(map(pin.pins, found)):
                given = listed(build.title for build in found) or "no framework"
                raise NoAnswer(f"For environment {self.env}, uv has installed {given} and not {pin.title}.")
