"""The commands that create an environment, and that add packages to it."""

import posixpath
import shlex
import textwrap
from dataclasses import dataclass

from packaging.requirements import Requirement

from pooldocs.languages.shell import paths
from pooldocs.languages.values import Written
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Environment, Pool
from pooldocs.pool.inventory.environment import is_from_pytorch
from pooldocs.pool.inventory.launch import shell

_APPTAINER_ARCHS = {catalog.ARCH: "amd64", "aarch64": "arm64"}


@dataclass(frozen=True)
class Recipe:
    """The commands for one environment. A property is empty if the inventory does not say enough for it."""

    env: Environment
    pool: Pool

    @property
    def needs_worker(self) -> bool:
        """Return whether the login host may be unable to run the environment, which is for other processors."""
        return self.pool.may_differ_from_login(self.env.arch)

    @property
    def needs_job(self) -> bool:
        return self.needs_worker or not self.pool.login_work

    @property
    def python(self) -> Written:
        """Return the command that starts Python in a snippet for `run_in_environment`."""
        launch = self.env.launch
        return shell(launch.command) if self.needs_job and launch.in_container_universe else launch.python

    def _pull(self, address: str) -> str:
        arch = f"--arch {_APPTAINER_ARCHS.get(self.env.arch, self.env.arch)} " if self.needs_worker else ""
        return f"apptainer pull --disable-cache {arch}{self.env.launch.word} {shlex.quote(address)}"

    @property
    def pulling(self) -> Written:
        """Return the lines that make the user's copy of an image, unless it is there already."""
        launch = self.env.launch
        folder = paths.as_word(posixpath.dirname(launch.copy))
        pull = f"[ -f {launch.word} ] ||\n    {self._pull(launch.place)}"
        return shell(launch.load, f"mkdir -p {folder}", pull, f"ls {launch.word}")

    @property
    def _conda_create(self) -> str:
        launch = self.env.launch
        where = f"--prefix {launch.word}" if launch.folder else f"--name {launch.word}"
        newest = filter(None, (build.python_max or build.python_min for build in self.env.builds))
        version = self.env.python_version or min(newest, key=catalog.numbers, default="3")
        work = self.pool.work_area
        cache = paths.as_word(f"{work.path}/conda-packages") if work and launch.own else ""
        create = f"conda create --yes {where} --channel conda-forge python={version} pip"
        return shell(cache and f"export CONDA_PKGS_DIRS={cache}", create)

    @property
    def _venv_create(self) -> str:
        launch = self.env.launch
        if not launch.folder:
            return ""
        python = "python3" if launch.modules else f"python{self.env.python_version or '3'}"
        return f"{python} -m venv {launch.word if launch.kind == 'venv' else shlex.quote(launch.folder)}"

    @property
    def _pins(self) -> list[str]:
        return [package for package in self.env.to_install if catalog.framework_of(Requirement(package))]

    @property
    def omitted_suffix(self) -> str:
        """The end of PyTorch's version, such as `+cu128`, if the page shows it and pip's command leaves it out."""
        torch = self.env.build_of(catalog.TORCH)
        return f"+{torch.variant}" if torch and torch.variant and not self.env.index else ""

    @property
    def pip(self) -> Written:
        """The command that installs packages into the environment, and leaves no copy of them in the home folder."""
        launch = self.env.launch
        # A terminal goes on after a venv has failed to activate, and pip would then install into ~/.local.
        may_miss_venv = launch.kind == "venv" and not self.needs_job
        options = ["--no-cache-dir"] * launch.own + ["--require-virtualenv"] * may_miss_venv
        return shell(" ".join([launch.python, "-m pip install", *options]))

    @property
    def _install(self) -> str:
        if not self.env.index:
            return f"{self.pip} {shlex.join(self.env.to_install)}" if self.env.to_install else ""
        first = list(filter(is_from_pytorch, self.env.to_install))
        lines = [f"{self.pip} --upgrade pip"]  # Debian 12's pip 23.0.1 rejects wheels of PyTorch's index
        lines += [f"{self.pip} {shlex.join(first)} \\", f"    --index-url {shlex.quote(self.env.index)}"]
        if others := [package for package in self.env.to_install if package not in first]:
            torch = next(package for package in first if package in self._pins)
            lines.append(f"{self.pip} {shlex.join([torch, *others])}")  # so that pip does not replace torch
        return shell(*lines)

    @property
    def whole(self) -> Written:
        launch = self.env.launch
        if self.env.own_builds and not launch.own:
            return shell()  # pip would give the official wheel, and this environment has its own build
        if launch.kind == "python":
            return shell(launch.load, self._venv_create, self._install)
        if launch.kind == "image":
            is_official = launch.own and self.env.builds and self.env.arch == catalog.ARCH  # only x86 images are known
            image = catalog.image_of(self.env.build) if is_official else None
            return shell(launch.load, self._pull(f"docker://{image}")) if image else shell()
        if launch.kind == "modules":
            return shell()
        create = self._conda_create if launch.kind == "conda" else self._venv_create
        return shell(launch.load, create, launch.activate, self._install, self.leave)

    @property
    def empty_conda(self) -> Written:
        """The commands that create a conda environment without its packages."""
        return shell(self.env.launch.load, self._conda_create)

    @property
    def filling(self) -> Written:
        """The commands that install the packages into an existing environment."""
        return shell(self.env.launch.enter, self._install, self.leave)

    @property
    def leave(self) -> Written:
        """The line that deactivates it in a terminal, so that later jobs do not inherit it."""
        command = {"venv": "deactivate", "conda": "conda deactivate"}.get(self.env.launch.kind, "")
        return shell("" if self.needs_job else command)

    @property
    def pins(self) -> Written:
        """The pinned frameworks, as arguments for pip."""
        return shell(shlex.join(self._pins))

    @property
    def enter(self) -> Written:
        """The lines that activate the environment inside a subshell's parentheses."""
        return shell(textwrap.indent(shell("set -e", self.env.launch.enter), "    "))
