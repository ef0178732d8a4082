"""The software that a job runs in. Pages see these objects, so their attributes are part of the interface."""

import re
from dataclasses import dataclass, field, replace

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from pooldocs.base.findings import Mistake
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed
from pooldocs.languages.shell import paths
from pooldocs.languages.values import PLAIN
from pooldocs.pool import catalog
from pooldocs.pool.inventory.installed import Package
from pooldocs.pool.inventory.launch import Launch, shell

# Each release of these packages requires one release of torch, and comes from the same index.
BUILT_WITH_TORCH = ("torchvision", "torchaudio")
_FOR_PYTHON = regex(r"python|conda|mamba|forge|torch|tensorflow|jax|keras|^py-", re.IGNORECASE)
_CUDA_TOOLKIT = regex(r"(?:.*/)?cuda(?:-?toolkit)?(?:[/-](\d\d\.\d)\b.*|/.*)?", re.IGNORECASE)


def is_for_python(module: str) -> bool:
    return bool(_FOR_PYTHON.search(module))


def is_from_pytorch(package: str) -> bool:
    return canonicalize_name(Requirement(package).name) in ("torch", *BUILT_WITH_TORCH)


@dataclass(frozen=True)
class Environment:
    name: str
    launch: Launch
    packages: tuple[str, ...] = ()  # pip requirements
    builds: tuple[catalog.Build, ...] = ()  # one for each framework that it holds, PyTorch first
    torch: str | None = None  # the PyTorch pin as written
    python_version: str | None = None
    line: int = 1  # the line of the pin
    arch: str = catalog.ARCH
    has_torch_key: bool = False  # the PyTorch pin is under `torch`, and not among the `packages`
    cuda: str | None = None  # the CUDA version that the inventory states
    installed: tuple[Package, ...] = field(default=(), hash=False)  # the packages that `sync` found
    extensions: tuple[catalog.Build, ...] = ()  # the installed packages that are listed, and are not frameworks
    programs: tuple[str, ...] = ()  # the commands that the inventory says it brings
    outdated: str = ""  # a package that `sync` found and that the pins no longer allow; `installed` is then not used

    def __str__(self) -> str:
        return self.name

    @property
    def build(self) -> catalog.Build:
        if not self.builds:
            message = f"Environment {self.name} holds no {listed(catalog.FRAMEWORKS, 'or')}."
            raise Mistake(message, "Add it to its `packages`, or add `pytorch` to the page's `needs`.")
        return self.builds[0]

    @property
    def is_only_programs(self) -> bool:
        """Whether it consists of modules that are not for Python, such as a compiler or GROMACS."""
        return self.launch.kind == "modules" and not (self.packages or any(map(is_for_python, self.launch.modules)))

    @property
    def has_toolkit(self) -> bool:
        return any(map(_CUDA_TOOLKIT.fullmatch, self.launch.modules))

    @property
    def toolkit(self) -> str | None:
        """The version of its CUDA compiler, if the name of a module or the key `cuda` tells it."""
        found = filter(None, map(_CUDA_TOOLKIT.fullmatch, self.launch.modules))
        return next((each[1] for each in found if each[1]), self.cuda)

    @property
    def judged(self) -> tuple[catalog.Build, ...]:
        """The builds that must all run on a GPU before this environment's jobs may use that GPU."""
        return *self.builds, *self.extensions

    @property
    def requirements(self) -> list[Requirement]:
        """Its packages, and the build that its image's tag names."""
        requirements = [Requirement(package) for package in self.packages]
        frameworks = set(map(catalog.framework_of, requirements))
        tagged = [Requirement(build.requirement) for build in self.builds if build.framework not in frameworks]
        return [each for each in (*requirements, *tagged) if not each.marker or each.marker.evaluate()]

    @property
    def index(self) -> str | None:
        """The address of the index that has its PyTorch, or None if pip's default index has it."""
        torch = self.build_of(catalog.TORCH)
        return torch.index if torch else None

    def for_pip(self, package: str) -> str:
        """Return a requirement as pip must get it. pip's default index has no versions with a `+`."""
        return package.partition("+")[0] if is_from_pytorch(package) and not self.index else package

    @property
    def needs_numpy_1(self) -> bool:
        """Whether it has a PyTorch before 2.3, which cannot use NumPy 2 and does not tell pip so."""
        torch = self.build_of(catalog.TORCH)
        return bool(torch and catalog.older(torch.release, "2.3"))

    @property
    def to_install(self) -> list[str]:
        """Its packages, in the form that is given to pip."""
        packages = list(map(self.for_pip, self.packages))
        numpy = [package for package in packages if Requirement(package).name.lower() == "numpy"]
        if not self.needs_numpy_1 or any(Requirement(package).specifier for package in numpy):
            return packages
        return [*(package for package in packages if package not in numpy), "numpy<2"]

    @property
    def own_builds(self) -> list[catalog.Build]:
        """The frameworks in which `sync` found other GPU code than the catalog has for that version."""
        read = {package.name for package in self.installed if package.architectures}
        found = (build for build in self.builds if build.framework.name in read)
        return [build for build in found if not catalog.find_build(str(build), build.framework).has_code_of(build)]

    @property
    def listed_names(self) -> set[str]:
        return {canonicalize_name(Requirement(package).name) for package in self.packages}

    @property
    def pins(self) -> str:
        """Its frameworks in words, such as `torch 2.8.0+cu126 and jax[cuda12] 0.10.2`."""
        return listed(build.title for build in self.builds)

    def build_of(self, framework: catalog.Framework) -> catalog.Build | None:
        return next((build for build in self.builds if build.framework == framework), None)

    @property
    def python(self) -> str:
        """The interpreter's path if the inventory tells it, and otherwise its name in the activated environment."""
        launch = self.launch
        if launch.kind == "python":
            return launch.place
        path = f"{launch.folder}/bin/python" if launch.folder else launch.command
        needs_no_quotes = PLAIN.fullmatch(paths.VARIABLE.sub("", path.removeprefix("~")))
        return shell(path) if launch.own and needs_no_quotes else path

    def admits(self, package: Package) -> bool:
        """Return whether its pins allow this installed version."""
        requirements = (Requirement(each) for each in self.packages)
        own = [each for each in requirements if canonicalize_name(each.name) == package.name]
        try:
            if package.framework and (pin := self.build_of(package.framework)):
                return pin.pins(catalog.find_build(package.version, package.framework))
            return all(each.specifier.contains(Version(package.version), prereleases=True) for each in own)
        except InvalidVersion:  # a package that was only copied into place has no version
            return not package.framework

    def with_installed(self, installed: tuple[Package, ...]) -> "Environment":
        """Return a copy that has the GPU code which was found, in place of the catalog's. The pins must allow it."""
        found = {package.name: package for package in installed}
        pins = ((build, found.get(build.framework.name)) for build in self.builds)
        builds = tuple(package.applied_to(build) if package else build for build, package in pins)
        cuda = next((build.cuda for build in builds if build.cuda), self.cuda)
        others = (found[name] for name in sorted(self.listed_names & set(found)) if not found[name].framework)
        extensions = tuple(filter(None, (package.as_build(cuda) for package in others)))
        return replace(self, builds=builds, installed=installed, extensions=extensions)
