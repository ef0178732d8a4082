"""Which NVIDIA driver goes with which CUDA version."""

from functools import cache, lru_cache
from typing import NamedTuple

from packaging.version import Version

from pooldocs.pool.catalog.tables import rows


class CudaMajor(NamedTuple):
    driver_floor: str
    lowest_capability: float


@lru_cache(maxsize=1024)
def numbers(version: str) -> tuple[int, ...]:
    """Return the numbers in a version. A nightly build such as `2.10.0.dev20260101` has those of its release."""
    return Version(version).release


def older(version: str, than: str) -> bool:
    """Compare as far as both versions go, so the bare branch `580` is neither older nor newer than `580.65.06`."""
    ours, theirs = numbers(version), numbers(than)
    return ours[: len(theirs)] < theirs[: len(ours)]


def cuda_major(cuda: str) -> CudaMajor | None:
    for row in rows("cuda_majors"):
        if row["major"] == cuda.partition(".")[0]:
            return CudaMajor(row["driver_floor"], float(row["lowest_capability"]))
    return None


def toolkit_driver(cuda: str) -> str | None:
    """Return the driver that was released with a toolkit, which is the first that can compile its PTX."""
    return next((row["driver"] for row in rows("toolkits") if row["cuda"] == cuda), None)


@cache
def cuda_of_driver(driver: str) -> str | None:
    """Return the CUDA version that a driver reports, or None if the driver is newer than the catalog."""
    return least_cuda_of_driver(driver) if not older(rows("toolkits")[-1]["driver"], driver) else None


@cache
def first_driver(capability: float | None) -> str | None:
    """Return the first driver branch that supports GPUs of this capability."""
    return next((row["branch"] for row in rows("first_drivers") if float(row["capability"]) == capability), None)


@cache
def least_cuda_of_driver(driver: str) -> str:
    """Return a driver's CUDA version. A branch that the catalog lacks gets that of the branch before it."""
    toolkits = rows("toolkits")
    reached = [row for row in toolkits if numbers(row["driver"])[0] <= numbers(driver)[0]]
    return (reached[-1] if reached else toolkits[0])["cuda"]


def cuda_of_ptx(version: tuple[int, int]) -> str | None:
    """Return the first toolkit that writes this version of PTX."""
    return next((row["cuda"] for row in rows("ptx") if numbers(row["ptx"]) == version), None)
