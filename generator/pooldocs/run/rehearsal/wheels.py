"""Provides the wheels that the real pip finds in a rehearsal, which has no network.

Each package of an environment gets a small wheel with its name and version. Once installed, the wheel points to the
folder that holds the package, so installing takes seconds and no space.
"""

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from packaging.utils import canonicalize_name

from pooldocs.pool import catalog
from pooldocs.run.rehearsal.cache import cached
from pooldocs.run.rehearsal.environment_sources import PackageSource
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.sandbox import INSIDE
from pooldocs.run.rehearsal.stand_in import HOST_PACKAGES
from pooldocs.tutorial.records import STAND_IN_WHEELS

# Pages that show how to add a package can install this one. Its wheel is complete, and made from our own copy.
_SPARE = "pyyaml"
_TORCH_ENTRY_POINTS = b"[console_scripts]\ntorchrun = torch.distributed.run:main\n"
_LAST_NUMPY_1 = "1.26.4"
_PIP_SETTINGS = "[global]\nno-index = true\ndisable-pip-version-check = true\nfind-links = {}\n"


def path_file(folders: Sequence[str]) -> str:
    """Return the text of a `.pth` file that gives an environment these packages and the simulated GPUs."""
    return "\n".join([*folders, f"{INSIDE}/lib", "import pooldocs_kit.startup"]) + "\n"


@dataclass(frozen=True)
class _Wheel:
    name: str
    version: str
    extras: tuple[str, ...]
    files: tuple[tuple[str, bytes], ...]

    def write(self, folder: Path) -> None:
        stem = f"{self.name.replace('-', '_')}-{self.version}"
        about = [f"Name: {self.name}", f"Version: {self.version}", *(f"Provides-Extra: {name}" for name in self.extras)]
        files = dict(self.files)
        files[f"{stem}.dist-info/METADATA"] = "\n".join(["Metadata-Version: 2.1", *about, ""]).encode()
        files[f"{stem}.dist-info/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        if self.name == catalog.TORCH.name:
            files[f"{stem}.dist-info/entry_points.txt"] = _TORCH_ENTRY_POINTS
        record = f"{stem}.dist-info/RECORD"
        files[record] = "".join(f"{name},,\n" for name in (*files, record)).encode()
        path = folder / f"{stem}-py3-none-any.whl"
        with zipfile.ZipFile(path, "w") as wheel:
            for name, content in files.items():
                wheel.writestr(name, content)
        path.chmod(0o644)


def _pointers(packages: PackageSource) -> Iterator[_Wheel]:
    for requirement in packages.env.requirements:
        name = canonicalize_name(requirement.name)
        if name == "pip" or not (source := packages.source_of(requirement)):
            continue
        version, folder = source
        rank = 2 if name in HOST_PACKAGES else 1  # these files are read in the order of their names
        pointer = f"{rank}-{name}.pth", path_file([folder]).encode()
        wheel = _Wheel(name, version, tuple(sorted(requirement.extras)), (pointer,))
        yield wheel
        if name == "numpy" and packages.env.needs_numpy_1:
            yield replace(wheel, version=_LAST_NUMPY_1)
        # Offer another release too, so that a page can replace the pin.
        if framework := catalog.framework_of(requirement):
            others = (build.release for build in catalog.builds(framework) if not version.startswith(build.release))
            yield replace(wheel, version=list(others)[-1], extras=())


def _spare() -> _Wheel:
    distribution = metadata.distribution(_SPARE)
    sources = (file for file in distribution.files or () if file.suffix == ".py")
    return _Wheel(_SPARE, distribution.version, (), tuple((str(file), file.read_binary()) for file in sources))


def provide(substitutes: Sequence[PackageSource], real: Sequence[Path] = ()) -> Provision:
    """Write the wheels, and tell pip about them and about the `real` folders of complete wheels.

    If two wheels have the same name and version, the later environment's is kept, with the extras of both."""
    found: dict[tuple[str, str], _Wheel] = {}
    for wheel in (_spare(), *(wheel for packages in substitutes for wheel in _pointers(packages))):
        earlier = found.get((wheel.name, wheel.version), wheel)
        found[wheel.name, wheel.version] = replace(wheel, extras=tuple(sorted({*earlier.extras, *wheel.extras})))
    wheels = list(found.values())

    def write(folder: Path) -> None:
        for wheel in wheels:
            wheel.write(folder)

    mount = STAND_IN_WHEELS.removeprefix(f"{INSIDE}/")
    mounts = {mount: cached("wheels", (wheels, _TORCH_ENTRY_POINTS), write)}
    mounts |= {f"{mount}-{number}": path for number, path in enumerate(real)}
    links = " ".join(f"{INSIDE}/{name}" for name in mounts)
    return Provision(mounts, {"/etc/pip.conf": _PIP_SETTINGS.format(links)})
