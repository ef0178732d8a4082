"""The builds in conda packages and container images. Of many, only the CUDA version is known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pooldocs.base.regex import regex
from pooldocs.pool.catalog.builds import Build
from pooldocs.pool.catalog.drivers import cuda_major, older
from pooldocs.pool.catalog.frameworks import JAX, TENSORFLOW, TORCH, Framework
from pooldocs.pool.catalog.naming import build_in_image
from pooldocs.pool.catalog.tables import rows

CUDA_TOOLKIT = Framework("cuda", "CUDA")
NGC = Framework("ngc", "NVIDIA's framework images")
IMAGE_NAME = regex(
    r"(?<![\w-])(?:nvcr\.io[/#][\w./-]+|nvidia/cuda|pytorch/pytorch|tensorflow/tensorflow):\w(?:[\w.-]{0,126}\w)?"
)

_IN_CONDA = {"pytorch": TORCH, "tensorflow": TENSORFLOW, "jax": JAX, "jaxlib": JAX}
_CUDA_IN_CONDA = ("pytorch-cuda", "cudatoolkit", "cuda-version", "cuda-toolkit", "cuda")
_VERSION = regex(r"\d{1,4}(?:\.\d{1,4}){0,2}")
_CUDA_IN_TAG = regex(r"cuda[:_]?(\d\d?)\.?(\d)(?!\d)")  # as in `cuda11.8`, `cuda:12.4.1` and `cuda129_mkl`
_NGC_RELEASE = regex(r"nvidia/(?:pytorch|tensorflow|mxnet|dgl|kaldi|tensorrt|tritonserver):(\d\d\.\d\d)(?![\d.])")


def _cuda_in(tag: str) -> str | None:
    return f"{found[1]}.{found[2]}" if (found := _CUDA_IN_TAG.search(tag)) else None


def _from_capability(lowest: float, build: Build) -> Build:
    return replace(build, machine_code=(str(round(lowest * 10)),), open_ended=True)


def _toolkit(cuda: str, label: str) -> Build:
    build, major = Build("", cuda=cuda, framework=CUDA_TOOLKIT, label=label), cuda_major(cuda)
    return _from_capability(major.lowest_capability, build) if major else build


def build_in_conda(packages: Mapping[str, str], channels: Sequence[str]) -> Build | None:
    """Return the GPU build among conda packages. Each name maps to its exact version and build string, or to ``."""
    versions = {name: found[0] for name, text in packages.items() if (found := _VERSION.match(text))}
    cuda = next((".".join(versions[name].split(".")[:2]) for name in _CUDA_IN_CONDA if name in versions), None)
    name = next((name for name in packages if name.removesuffix("-gpu") in _IN_CONDA), None)
    if "cpuonly" in packages or (name and "cpu" in packages[name]):
        return None
    if name is None:
        return _toolkit(cuda, f"CUDA {cuda}") if cuda else None
    cuda, release = cuda or _cuda_in(packages[name]), versions.get(name, "")
    label = " ".join(filter(None, ["conda's", name, release, cuda and f"for CUDA {cuda}"]))
    build = Build(release, cuda=cuda, framework=_IN_CONDA[name.removesuffix("-gpu")], label=label)
    channel = next((each for each in channels if each in ("pytorch", "conda-forge", "defaults")), "")
    if name == "pytorch" and (channel == "pytorch" or "pytorch-cuda" in packages):
        for row in (row for row in rows("conda_torch") if row["cuda"] == cuda):
            return replace(build, machine_code=tuple(row["machine_code"].split()), ptx=tuple(row["ptx"].split()))
    return build


def build_in_tag(image: str) -> Build | None:
    """Return the GPU build in an image that `IMAGE_NAME` has found, or None if it is meant for CPUs."""
    if build := build_in_image(image):
        return None if build.cpu_only else replace(build, label=image)
    if "nvidia/cuda:" in image and (cuda := _cuda_in(image)):
        return _toolkit(cuda, image)
    if release := _NGC_RELEASE.search(image):
        for row in (row for row in rows("ngc") if not older(row["last_release"], release[1])):
            build = Build("", cuda=row["newest_cuda"], framework=NGC, label=image)
            return _from_capability(float(row["lowest_capability"]), build)
    if image.startswith("tensorflow/") and "gpu" not in image:
        return None
    return Build("", cuda=_cuda_in(image), framework=Framework(image, image), label=image)
