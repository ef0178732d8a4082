"""Makes an Environment from the validated keys of its entry."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from packaging.requirements import Requirement

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.grouping import grouped
from pooldocs.languages.shell.substituting import with_values
from pooldocs.pool import catalog
from pooldocs.pool.inventory.environment import Environment
from pooldocs.pool.inventory.installed import Library, Package
from pooldocs.pool.inventory.launch import Launch, LaunchKind, apptainer_opens
from pooldocs.pool.inventory.schema import JOBS_INHERIT_SHELL, EnvironmentEntry, InstalledEntry, PoolEntry
from pooldocs.pool.inventory.storage import work_area_of

_PLACES: tuple[LaunchKind, ...] = ("python", "venv", "conda", "image")


def _package(name: str, entry: InstalledEntry) -> Package:
    libraries = tuple(Library.from_text(*pair) for pair in entry.libraries.items())
    targets = tuple((entry.architectures or "").replace(",", " ").split())
    return Package(name.lower(), entry.version or "", libraries, entry.cuda, targets, entry.dependency)


@dataclass(frozen=True)
class EnvironmentReader:
    name: str
    entry: EnvironmentEntry
    pool: PoolEntry
    key_path: str
    file: str
    line: Callable[..., int]  # gives the line of a key path below the environment

    def read(self) -> Environment:
        """Return the environment, or raise BadInput."""
        if findings := [*self._launch_mistakes(), *self._package_mistakes()]:
            raise BadInput(*findings)
        entry, builds = self.entry, self._builds()
        in_path = re.search(r"/python(3\.[0-9]{1,2})$", entry.python or "")
        env = Environment(
            self.name,
            replace(self._launch(), is_rocm=any(build.is_rocm for build in builds)),
            self._packages(),
            tuple(builds),
            torch=self._torch_pin(builds),
            python_version=entry.python_version or (in_path[1] if in_path else None),
            line=self._pin_line(),
            arch=entry.arch,
            has_torch_key=bool(entry.torch),
            cuda=entry.cuda,
            programs=tuple(entry.programs),
        )
        installed = tuple(_package(name, keys) for name, keys in entry.installed.items())
        if other := next((package for package in installed if not env.admits(package)), None):
            return replace(env, outdated=other.title)
        return env.with_installed(installed) if installed else env

    def _builds(self) -> list[catalog.Build]:
        builds = list(catalog.builds_in(self._requirements))
        if self.entry.image and (tagged := catalog.build_in_image(self.entry.image)):
            builds = self._with_tagged(builds, tagged)
        if self.entry.arch != catalog.ARCH:
            is_bare = "+" not in (self._torch_pin(builds) or "")
            builds = [catalog.build_for_other_arch(build, self.entry.arch, is_bare) for build in builds]
        return [*map(self._as_stated, builds[:1]), *builds[1:]]

    def _torch_pin(self, builds: list[catalog.Build]) -> str | None:
        """Return the PyTorch pin as it is written, or else as the image's tag tells it."""
        written = (catalog.exact_version(each) for each in self._requirements if each.name == "torch")
        tagged = (str(build) for build in builds if build.framework == catalog.TORCH)
        return next(written, None) or next(tagged, None)

    def _mistake(self, code: Code, key: str, message: str, fix: str) -> Finding:
        """Return a finding at one of the environment's keys, or at the environment itself if `key` is empty."""
        line, path = (self.line(key), f"{self.key_path}.{key}") if key else (self.line(), self.key_path)
        return Finding(code, self.file, line, f"{path}: {message}", fix, subject=path)

    def _places(self) -> list[LaunchKind]:
        return [kind for kind in _PLACES if getattr(self.entry, kind)]

    def _launch(self) -> Launch:
        modules, inherits = tuple(dict.fromkeys(self.entry.modules)), JOBS_INHERIT_SHELL[self.pool.scheduler]
        if places := self._places():
            place = with_values(getattr(self.entry, places[0]), self.pool.variables)
            launch = Launch(places[0], place, modules, inherits)
            is_pulled = launch.kind == "image" and "://" in launch.place and inherits
            return replace(launch, copy=self._copy_of(launch.place)) if is_pulled else launch
        return Launch("modules", "", modules, inherits)

    def _copy_of(self, address: str) -> str:
        """Return the file into which a user pulls an image. Its name changes with the address and the processors."""
        name = re.sub(r"[^\w.-]+", "_", address.partition("://")[2].removesuffix(".sif"), flags=re.ASCII)[-200:]
        arch = "" if self.entry.arch == catalog.ARCH else f"_{self.entry.arch}"
        work = work_area_of(self.pool.storage)
        folder = f"{work.path}/images" if work else "~/images" if self.pool.shared_home else "$IMAGES"
        return f"{folder}/{name}{arch}.sif"

    def _launch_mistakes(self) -> Iterator[Finding]:
        entry, places = self.entry, self._places()
        if not (places or entry.modules):
            fix = "Add `modules:`, `venv:`, `conda:`, `image:` or `python:`."
            yield self._mistake(Code.MISSING_KEY, "", "nothing says how a job activates this environment.", fix)
        if len(places) > 1:
            fix = "Keep one. Only `modules` can be combined with one of the others."
            yield self._mistake(Code.BAD_VALUE, places[1], f"there is also `{places[0]}`.", fix)
        if entry.image and JOBS_INHERIT_SHELL[self.pool.scheduler] and not apptainer_opens(entry.image):
            fix = "Copy it to a folder that every node sees, and give that path."
            yield self._mistake(Code.BAD_VALUE, "image", "Apptainer cannot fetch an image from there.", fix)

    def _packages(self) -> tuple[str, ...]:
        short = [f"torch=={self.entry.torch}", "numpy"] if self.entry.torch else []
        if any(Requirement(package).name.lower() == "numpy" for package in self.entry.packages):
            short = short[:1]
        return tuple(dict.fromkeys([*short, *self.entry.packages]))

    @cached_property
    def _requirements(self) -> list[Requirement]:
        return [Requirement(package) for package in self._packages()]

    def _package_mistakes(self) -> Iterator[Finding]:
        entry = self.entry
        if entry.python and not (entry.torch or "packages" in vars(entry)):
            message, fix = f"{self.key_path}.torch is missing.", "Add `torch:`, or `packages:`."
            yield Finding(Code.MISSING_KEY, self.file, self.line(), message, fix, subject=self.key_path)
        frameworks = [each for each in self._requirements if catalog.framework_of(each)]
        for same in grouped(frameworks, lambda requirement: requirement.name):
            if len(same) > 1:
                yield self._mistake(Code.BAD_VALUE, "packages", f"{same[0].name} is pinned twice.", "Keep one pin.")

    def _with_tagged(self, builds: list[catalog.Build], tagged: catalog.Build) -> list[catalog.Build]:
        """Add the build that an image's tag names. The tag gives the variant of a pin that is a bare release."""
        for package in self._requirements:
            if catalog.framework_of(package) == tagged.framework:
                stated = catalog.build_of(package, tagged.variant)
                if stated and not stated.pins(tagged):
                    message = f"its tag names {tagged.title}, and the pin is {stated.title}."
                    fix = "Correct one of the two, or leave the pin out."
                    raise BadInput(self._mistake(Code.BAD_VALUE, "image", message, fix))
        others = [build for build in builds if build.framework != tagged.framework]
        return sorted([tagged, *others], key=lambda build: catalog.FRAMEWORKS.index(build.framework))

    def _as_stated(self, build: catalog.Build) -> catalog.Build:
        build = replace(build, cuda=self.entry.cuda or build.cuda)
        if not self.entry.architectures:
            return build
        if gfx := tuple(re.findall(r"gfx\w+", self.entry.architectures)):
            return replace(build, gfx=gfx, cuda=None, machine_code=(), ptx=(), confidence="high", source=self.file)
        machine_code, ptx = catalog.parse_architectures(self.entry.architectures)
        return replace(build, machine_code=machine_code, ptx=ptx, confidence="high", source=self.file)

    def _pin_line(self) -> int:
        if self.entry.torch:
            return self.line("torch")
        for index, package in enumerate(self.entry.packages):
            if catalog.framework_of(Requirement(package)):
                return self.line("packages", index)
        return self.line("image") if self.entry.image else self.line()
