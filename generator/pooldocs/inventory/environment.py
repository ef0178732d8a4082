"""The software that a job runs in. Pages see these objects, so their attributes are part of the interface."""

from dataclasses import dataclass

from packaging.requirements import Requirement

from pooldocs import catalog
from pooldocs.base.findings import Mistake
from pooldocs.base.wording import listed
from pooldocs.inventory.launch import Launch, shell
from pooldocs.languages.shell import paths
from pooldocs.languages.values import PLAIN

BUILT_WITH_TORCH = ("torchvision", "torchaudio")  # each release requires one of torch, and comes from the same index


@dataclass(frozen=True)
class Environment:
    name: str
    launch: Launch
    packages: tuple[str, ...] = ()  # pip requirements
    builds: tuple[catalog.Build, ...] = ()  # one for each framework that it holds, PyTorch first
    torch: str | None = None  # that pin as written
    python_version: str | None = None
    line: int = 1  # of the pin
    arch: str = catalog.ARCH
    has_torch_key: bool = False  # the inventory has that pin under `torch`, and not among the `packages`

    def __str__(self) -> str:
        return self.name

    @property
    def build(self) -> catalog.Build:
        if not self.builds:
            message = f"Environment {self.name} holds no {listed(catalog.FRAMEWORKS, 'or')}."
            raise Mistake(message, "Add it to its `packages`, or add `pytorch` to the page's `needs`.")
        return self.builds[0]

    @property
    def pins(self) -> str:
        """`torch 2.8.0+cu126 and jax[cuda12] 0.10.2`"""
        return listed(build.title for build in self.builds)

    @property
    def other_packages(self) -> list[str]:
        """Than the frameworks."""
        return [package for package in self.packages if not catalog.framework_of(Requirement(package))]

    def build_of(self, framework: catalog.Framework) -> catalog.Build | None:
        return next((build for build in self.builds if build.framework == framework), None)

    @property
    def python(self) -> str:
        """The interpreter's path where the inventory tells it. Otherwise its name, once the environment is entered."""
        launch = self.launch
        if launch.kind == "python":
            return launch.place
        path = f"{launch.folder}/bin/python" if launch.folder else "python"
        needs_no_quotes = PLAIN.fullmatch(paths.VARIABLE.sub("", path.removeprefix("~")))
        return shell(path) if launch.own and needs_no_quotes else path
