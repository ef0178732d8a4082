"""Reduces everything that was read from an environment to the summary that an inventory stores."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from pooldocs.base.regex import regex
from pooldocs.base.wording import printable
from pooldocs.pool import catalog
from pooldocs.pool.catalog import Build, numbers
from pooldocs.pool.compat.installed.contents import InstalledSoftware
from pooldocs.pool.compat.installed.frameworks import LibraryFile, cuda_of
from pooldocs.pool.inventory import Library, Package
from pooldocs.pool.inventory.installed import NO_PACKAGE

_OLD_DEFAULT = "sm_52"  # nvcc's default target in CUDA 11 and 12, which also support older GPUs
_FOR_ONE_CUDA = regex(r"(.+_cuda)(\d\d)(\d)\.so")


def _loaded_with(cuda: str, libraries: Sequence[LibraryFile]) -> list[LibraryFile]:
    """Keep only the copy of a library that is loaded with this CUDA version.

    bitsandbytes has one for each CUDA version. It loads the nearest to PyTorch's, and prefers an older one."""
    wanted = numbers(cuda)
    versions = {
        library.file: (int(found[2]), int(found[3]))
        for library in libraries
        if (found := _FOR_ONE_CUDA.fullmatch(library.name))
    }
    same_major = sorted(version for version in versions.values() if version[0] == wanted[0])
    if not same_major:
        return list(libraries)
    chosen = max((version for version in same_major if version <= wanted), default=same_major[0])
    return [library for library in libraries if versions.get(library.file, chosen) == chosen]


def _library(reading: LibraryFile, name: str) -> Library:
    if reading.damage:
        return Library(printable(name), None)
    targets = reading.binary.targets
    if catalog.is_nvidia_library(reading.package, reading.name):
        lowest = min(int(re.sub(r"\D", "", target)) for target in targets)
        return Library(printable(name), (f"sm_{lowest}",), open_ended=True)
    return Library(printable(name), tuple(targets))


def _libraries(readings: Sequence[LibraryFile]) -> tuple[Library, ...]:
    names = Counter(reading.name for reading in readings)
    libraries = (_library(each, each.name if names[each.name] == 1 else each.file) for each in readings)
    return tuple(sorted({library.name: library for library in libraries}.values(), key=lambda library: library.name))


def _framework_package(build: Build, readings: Sequence[LibraryFile]) -> Package:
    targets = tuple(build.architectures.split())
    return Package(build.framework.name, str(build), _libraries(readings), build.cuda, targets)


def stored_name(reading: LibraryFile, contents: InstalledSoftware) -> str:
    """Return the package name under which a library is stored. The parts of a framework count as one package."""
    framework = catalog.framework_named(reading.package)
    is_part = any(build.framework == framework for build in contents.builds)
    return framework.name if framework and is_part else printable(reading.package)


def _is_informative(reading: LibraryFile) -> bool:
    """Return whether a library says anything about which GPUs work.

    cuFFT packs its code in its own way, and shows only a stub for nvcc's default target, which is not a lower limit."""
    is_stub = reading.binary.targets == [_OLD_DEFAULT] and catalog.is_nvidia_library(reading.package, reading.name)
    is_stray = reading.damage and reading.package == NO_PACKAGE
    return not (reading.is_hidden or is_stub or is_stray)


def packages_in(contents: InstalledSoftware, listed: Collection[str] = ()) -> tuple[Package, ...]:
    """Return the frameworks, and then each other package with GPU code. `listed` has the names in the pins."""
    readings = defaultdict(list)
    for reading in filter(_is_informative, contents.libraries):
        readings[stored_name(reading, contents)].append(reading)
    packages = [_framework_package(build, readings.pop(build.framework.name, [])) for build in contents.builds]
    cuda = next((build.cuda for build in contents.builds if build.cuda), None)
    required = {name for owner in contents.packages.values() for name in owner.requires}
    for name, same in sorted(readings.items()):
        used = _loaded_with(cuda, same) if cuda else same
        own = [reading for reading in used if not catalog.is_nvidia_library(name, reading.name)]
        is_dependency = name in listed and name in required and not own
        version = printable(same[0].version) if same[0].version else ""
        packages.append(Package(name, version, _libraries(used), cuda_of(own), (), is_dependency))
    return tuple(packages)
