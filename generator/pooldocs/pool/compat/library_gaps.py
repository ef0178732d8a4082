"""Finds single libraries that have no code for a GPU on which the rest of their environment runs."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pooldocs.base.wording import listed
from pooldocs.pool.catalog import Build
from pooldocs.pool.compat.verdict import code_for
from pooldocs.pool.inventory import Gpu, Library, Package
from pooldocs.pool.inventory.installed import NO_PACKAGE, with_targets


class Gap(NamedTuple):
    package: str  # its name and version
    libraries: tuple[str, ...]
    is_damage: bool = False

    @property
    def text(self) -> str:
        names = listed(self.libraries) if self.package == NO_PACKAGE else f"{listed(self.libraries)} of {self.package}"
        if self.is_damage:
            return f"the code in {names} could not be read, and may not work"
        if len(self.libraries) == 1:
            return f"the library {names} has no code for this GPU, so whatever needs it may fail"
        return f"the libraries {names} have no code for this GPU, so whatever needs them may fail"


def _lacks(library: Library, package: Package, gpu: Gpu) -> bool:
    if library.targets is None:
        return False
    build = with_targets(Build("", cuda=package.cuda, open_ended=library.open_ended), library.targets)
    return code_for(build, gpu.capability, gpu.driver, gpu.driver_cuda).fails


def gaps(packages: Iterable[Package], gpu: Gpu) -> Iterator[Gap]:
    for package in packages:
        if lacking := tuple(library.name for library in package.libraries if _lacks(library, package, gpu)):
            yield Gap(package.title, lacking)
        if damaged := tuple(library.name for library in package.libraries if library.targets is None):
            yield Gap(package.title, damaged, is_damage=True)
