"""PyTorch builds: which GPU code each one holds."""

import re
from dataclasses import dataclass
from functools import cache

from packaging.version import Version

from pooldocs.catalog.tables import rows


@dataclass(frozen=True)
class Build:
    """One wheel. `machine_code` and `ptx` hold targets such as `86` or `90a`; None means unknown."""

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

    def __str__(self) -> str:
        return f"{self.release}+{self.variant}" if self.variant else self.release

    @property
    def nightly(self) -> bool:
        return Version(self.release).is_devrelease

    def pins(self, found: "Build") -> bool:
        """Whether this pin means the build that was found. A bare pin that the catalog lacks tells only the release."""
        return Version(found.release) == Version(self.release) and self.variant in ("", found.variant)

    @property
    def cpu_only(self) -> bool:
        """Without CUDA code: the CPU build, and those for other makers' GPUs."""
        return self.variant.startswith(("cpu", "rocm", "xpu"))

    @property
    def architectures(self) -> str:
        """As `torch.cuda.get_arch_list()` names them."""
        return " ".join([*(f"sm_{t}" for t in self.machine_code or ()), *(f"compute_{t}" for t in self.ptx or ())])


@dataclass(frozen=True)
class Caveat:
    """A known failure in spite of a matching architecture. With a `trigger`, only code that uses it is hit."""

    variants: tuple[str, ...]
    lowest: float
    highest: float
    trigger: str
    text: str
    source: str


def _cuda(variant: str) -> str | None:
    found = re.fullmatch(r"cu(\d\d)(\d)", variant)
    return f"{found[1]}.{found[2]}" if found else None


def _targets(cell: str) -> tuple[str, ...] | None:
    if cell == "none":
        return ()
    return tuple(cell.split()) if cell else None


@cache
def builds() -> tuple[Build, ...]:
    """Oldest first."""
    return tuple(
        Build(
            row["release"],
            row["variant"],
            _cuda(row["variant"]),
            _targets(row["machine_code"]),
            _targets(row["ptx"]),
            row["default"] == "yes",
            row["python_min"],
            row["python_max"],
            row["glibc"],
            row["confidence"],
            row["source"],
        )
        for row in rows("builds")
    )


@cache
def find_build(pin: str) -> Build:
    """The build that a pin names. One that the catalog lacks has only what the pin itself tells."""
    version = Version(pin)
    release, variant = Version(version.public), version.local or ""
    for build in builds():
        if (build.variant == variant if variant else build.default) and Version(build.release) == release:
            return build
    return Build(version.public, variant, _cuda(variant))


def reported_build(version: str, cuda: str | None) -> Build:
    """From `torch.__version__` and `torch.version.cuda`. Raises ValueError.

    Wheels that pip installs by default have not always named their variant, but their CUDA version tells it."""
    parsed = Version(version)
    variant = parsed.local or ("cu" + cuda.replace(".", "") if cuda else "cpu")
    return find_build(f"{parsed.public}+{variant}")


def parse_architectures(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Machine code and PTX targets of a list such as `sm_80 sm_90 compute_90`."""
    return tuple(re.findall(r"sm_(\d+[af]?)", text)), tuple(re.findall(r"compute_(\d+[af]?)", text))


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
        )
        for row in rows("caveats")
    )
