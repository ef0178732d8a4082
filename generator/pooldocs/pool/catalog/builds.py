"""The builds of each framework, and the GPU code that each one holds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from packaging.version import Version

from pooldocs.pool.catalog.frameworks import JAX, TENSORFLOW, TORCH, Framework
from pooldocs.pool.catalog.tables import rows

ARCH = "x86_64"  # the processors of every wheel in the catalog
# PyPI's earlier Arm wheels have 60 to 140 MB, which leaves no room for CUDA code.
_FIRST_ARM_WHEEL_WITH_CUDA = Version("2.11")


def _without_post(version: Version) -> Version:
    return Version(version.base_version) if version.is_postrelease else version


@dataclass(frozen=True)
class Build:
    """One wheel. `machine_code` and `ptx` hold targets such as `86` or `90a`, and are None if they are not known."""

    release: str
    variant: str = ""
    cuda: str | None = None
    machine_code: tuple[str, ...] | None = None
    ptx: tuple[str, ...] | None = None
    default: bool = False  # what a plain `pip install torch==RELEASE` gives
    python_min: str = ""
    python_max: str = ""
    glibc: str = ""
    confidence: str = "unknown"
    source: str = ""
    framework: Framework = TORCH  # it may also be another package with GPU code
    cudnn: str = ""  # the version of cuDNN that it includes
    gfx: tuple[str, ...] | None = None  # AMD's targets, such as `gfx90a`, of a build for ROCm
    open_ended: bool = False  # it runs on every GPU from its lowest target up
    partly_read: bool = False  # a damaged library may hold more targets
    label: str = ""  # the title of a build that is no wheel, such as an image

    def __str__(self) -> str:
        return f"{self.release}+{self.variant}" if self.variant else self.release

    @property
    def title(self) -> str:
        """The name for messages, such as `torch 2.8.0+cu126`, `tensorflow 2.22.0` or `jax[cuda12] 0.10.2`."""
        return self.label or self.requirement.replace("==", " ").strip()

    @property
    def requirement(self) -> str:
        """The requirement with which pip installs this build."""
        if self.framework not in (TENSORFLOW, JAX):
            return f"{self.framework.name}=={self}"
        if self.framework == JAX:
            return f"jax=={self.release}" if self.variant == "cpu" else f"jax[{self.variant}]=={self.release}"
        return f"tensorflow-cpu=={self.release}" if self.variant == "cpu" else f"tensorflow=={self.release}"

    @property
    def index(self) -> str | None:
        """The address of the index that has this wheel, or None if pip's default index has it."""
        if self.framework != TORCH or self.default or not self.variant:
            return None
        return f"https://download.pytorch.org/whl/{'nightly/' if self.nightly else ''}{self.variant}"

    @property
    def nightly(self) -> bool:
        return Version(self.release).is_devrelease

    def pins(self, found: "Build") -> bool:
        """Return whether this pin means the build that was found.

        A bare pin outside the catalog tells only a release."""
        ours, theirs = Version(self.release), Version(found.release)
        # A repackaged wheel reports the plain release, and conda-forge adds its build number.
        is_repackaged = ours.is_postrelease != theirs.is_postrelease and _without_post(ours) == _without_post(theirs)
        same_release = found.framework == self.framework and (ours == theirs or is_repackaged)
        if self.framework == TORCH and not self.variant:
            return same_release
        return same_release and found.variant == self.variant

    def has_code_of(self, found: "Build") -> bool:
        """Return whether a build that was found has the GPU code of this one, as far as this one states it."""
        same_ptx = self.ptx is None or set(self.ptx) == set(found.ptx or ())
        same_cuda = (self.cuda or "").partition(".")[0] == (found.cuda or "").partition(".")[0]
        return set(self.machine_code or ()) == set(found.machine_code or ()) and same_ptx and same_cuda

    @property
    def cpu_only(self) -> bool:
        """Whether it has no CUDA code, like the CPU build and the builds for other makers' GPUs."""
        return self.variant.startswith(("cpu", "rocm", "xpu", "tpu"))

    @property
    def is_rocm(self) -> bool:
        return self.variant.startswith("rocm") or bool(self.gfx)

    @property
    def architectures(self) -> str:
        """Its targets, in the form that `torch.cuda.get_arch_list()` prints."""
        return " ".join([*(f"sm_{t}" for t in self.machine_code or ()), *(f"compute_{t}" for t in self.ptx or ())])


class Caveat(NamedTuple):
    """A known failure in spite of a matching architecture. If it has a `trigger`, only code that uses that fails."""

    variants: tuple[str, ...]
    lowest: float
    highest: float
    trigger: str
    text: str
    source: str
    cudnn_from: str = ""  # only builds with this cuDNN or a later one are affected


def _cuda(variant: str) -> str | None:
    """Return a variant's CUDA version.

    PyTorch's `cu126` means 12.6, and JAX's `cuda12` tells only the major version."""
    if found := re.fullmatch(r"cu(\d\d)(\d)", variant):
        return f"{found[1]}.{found[2]}"
    return variant.removeprefix("cuda") if re.fullmatch(r"cuda\d\d", variant) else None


def _targets(cell: str) -> tuple[str, ...] | None:
    if cell == "none":
        return ()
    return tuple(cell.split()) if cell else None


@cache
def builds(framework: Framework = TORCH) -> tuple[Build, ...]:
    """Return a framework's builds, oldest first."""
    return tuple(
        Build(
            row["release"],
            row["variant"],
            row.get("cuda") or _cuda(row["variant"]),
            _targets(row["machine_code"]),
            _targets(row["ptx"]),
            row["default"] == "yes",
            row["python_min"],
            row["python_max"],
            row["glibc"],
            row["confidence"],
            row["source"],
            framework,
            row.get("cudnn", ""),
        )
        for row in rows(framework.name)
    )


@cache
def find_build(pin: str, framework: Framework = TORCH) -> Build:
    """Return the build for `RELEASE` or `RELEASE+VARIANT`. One that the catalog lacks has only what the pin tells."""
    version = Version(pin)
    release, variant = Version(version.public), version.local or ""
    for build in builds(framework):
        if (build.variant == variant if variant else build.default) and Version(build.release) == release:
            return build
    return Build(version.public, variant, _cuda(variant), framework=framework)


def build_for_other_arch(build: Build, arch: str, is_bare_pin: bool) -> Build:
    """Return what is known of the same pin on other processors, where the wheel holds other code.

    A bare release may even give another variant there."""
    if build.framework != TORCH or not is_bare_pin:
        return Build(build.release, build.variant, build.cuda, framework=build.framework)
    has_no_cuda = arch == "aarch64" and Version(build.release) < _FIRST_ARM_WHEEL_WITH_CUDA
    return Build(build.release, "cpu", default=True) if has_no_cuda else Build(build.release, default=True)


def reported_build(version: str, cuda: str | None, framework: Framework = TORCH) -> Build:
    """Return the build with this `__version__` and CUDA version, or raise ValueError.

    The wheels that pip installs by default have not always named their variant, but their CUDA version tells it."""
    parsed = Version(version)
    if framework == JAX:
        return find_build(f"{parsed.public}+{'cuda' + cuda.partition('.')[0] if cuda else 'cpu'}", JAX)
    if framework != TORCH:  # not every release of TensorFlow tells its CUDA version
        return find_build(parsed.public, framework)
    variant = parsed.local or ("cu" + cuda.replace(".", "") if cuda else "cpu")
    return find_build(f"{parsed.public}+{variant}")


def parse_architectures(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Split a list such as `sm_80 sm_90 compute_90` into its machine code targets and its PTX targets."""
    return tuple(re.findall(r"sm_(\d+[af]?)", text)), tuple(re.findall(r"compute_(\d+[af]?)", text))


def sorted_targets(targets: Iterable[str]) -> list[str]:
    """Sort targets without repeats: machine code before PTX, and older GPUs first."""
    return sorted(set(targets), key=lambda target: (target[0] != "s", int(re.sub(r"\D", "", target)), target))


@cache
def caveats() -> tuple[Caveat, ...]:
    return tuple(
        Caveat(
            tuple(row["variants"].split()),
            float(row["lowest"]),
            float(row["highest"]),
            row["trigger"],
            row["text"],
            row["source"],
            row["cudnn_from"],
        )
        for row in rows("caveats")
    )
