"""Finds the builds that pip requirements, or the tag of an official image, name."""

import re
from collections.abc import Sequence

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pooldocs.base.regex import regex
from pooldocs.pool.catalog.builds import Build, builds, find_build
from pooldocs.pool.catalog.drivers import older
from pooldocs.pool.catalog.frameworks import FRAMEWORKS, JAX, TENSORFLOW, TORCH, Framework

_JAX_PLUGIN = regex(r"jax-(cuda\d\d|rocm\d*)-(?:plugin|pjrt)")
_JAX_EXTRA = regex(r"(cuda\d\d|cuda|rocm|tpu)")  # it also matches the start of `cuda12-local`
_JAX_PLAIN_CUDA = "cuda12"  # what `jax[cuda]` stands for, in every release that the catalog has
_TORCH_IMAGE = regex(r"pytorch/pytorch:(\d+\.\d+\.\d+)-cuda(\d+)\.(\d)(?:\.\d+)?-cudnn\d+-(?:runtime|devel)")
_TENSORFLOW_IMAGE = regex(r"tensorflow/tensorflow:(\d+\.\d+\.\d+)(-gpu)?(?:-jupyter)?")
_FIRST_WITH_CUDNN_9 = "2.4"
_NVIDIA_LIBRARY = regex(
    r"lib(?:cu(?:blas|dart|dnn|dss|fft|file|inj|pti|rand|solver|sparse|statevec|tensor)|nccl|npp"
    r"|nv(?:blas|comp|idia|infer|JitLink|jpeg|perf|rtc|shmem))"
)


def framework_named(package: str) -> Framework | None:
    """Return the framework that an installed package belongs to."""
    return JAX if package == "jaxlib" else _framework_pinned_by(package)


def is_nvidia_library(package: str, library: str) -> bool:
    """Return whether a library is NVIDIA's. Its own name counts too, since wheels and images include copies."""
    return package.startswith("nvidia-") or bool(_NVIDIA_LIBRARY.match(library))


def framework_of(requirement: Requirement) -> Framework | None:
    return _framework_pinned_by(canonicalize_name(requirement.name))


def _framework_pinned_by(name: str) -> Framework | None:
    if _JAX_PLUGIN.fullmatch(name):
        return JAX
    if name == "tensorflow-cpu":
        return TENSORFLOW
    return next((framework for framework in FRAMEWORKS if framework.name == name), None)


def exact_version(requirement: Requirement) -> str | None:
    exact = (each.version for each in requirement.specifier if each.operator == "==" and "*" not in each.version)
    return next(exact, None)


def _variant_of(requirement: Requirement) -> str:
    """Return the variant that a requirement's name or extras tell. JAX without a plugin computes on the CPU."""
    name = canonicalize_name(requirement.name)
    if plugin := _JAX_PLUGIN.fullmatch(name):
        return plugin[1]
    if name == "jax":
        extras = (found[1] for extra in sorted(requirement.extras) if (found := _JAX_EXTRA.match(extra.lower())))
        extra = next(extras, "cpu")
        return _JAX_PLAIN_CUDA if extra == "cuda" else extra
    return "cpu" if name == "tensorflow-cpu" else ""


def build_of(requirement: Requirement, variant: str = "") -> Build | None:
    """Return the catalog's build that pip would choose. `variant` is that of the PyTorch index that is used."""
    if (framework := framework_of(requirement)) is None or requirement.url:
        return None
    variant = variant if framework == TORCH else _variant_of(requirement)
    version = exact_version(requirement)
    if version is None:
        offered = [build for build in builds(framework) if (build.variant == variant if variant else build.default)]
        if framework == TORCH and not offered and re.fullmatch(r"cu\d+", variant):
            return Build("", framework=framework, label=f"{requirement} for {variant}")
        releases = [build.release for build in offered or builds(framework) if build.release in requirement.specifier]
        if not releases:
            return None
        version = releases[-1]
    if framework != TORCH:
        version = version.partition("+")[0]
    return find_build(version if "+" in version or not variant else f"{version}+{variant}", framework)


def builds_in(requirements: Sequence[Requirement], variant: str = "") -> dict[Build, Requirement]:
    """Return one build for each framework, PyTorch first, with the requirement that decides it."""
    found = {}
    for framework in FRAMEWORKS:
        own = (each for each in requirements if framework_of(each) == framework)
        named = {build: each for each in own if (build := build_of(each, variant))}
        if named:
            # a plugin counts before the plain `jax` that is listed with it
            build = min(named, key=lambda build: build.cpu_only)
            found[build] = named[build]
    return found


def image_name(image: str) -> str:
    """Normalise an image's address, so that all ways to name one image are equal."""
    name = re.sub(r"^(?:docker://(?:(?:registry-1\.|index\.)?docker\.io/)?|docker\.io/|file://)", "", image)
    return name.rstrip("/")


def build_in_image(image: str) -> Build | None:
    name = image_name(image).partition("@")[0]
    if tag := _TORCH_IMAGE.fullmatch(name):
        return find_build(f"{tag[1]}+cu{tag[2]}{tag[3]}")
    if tag := _TENSORFLOW_IMAGE.fullmatch(name):
        return find_build(tag[1] if tag[2] else f"{tag[1]}+cpu", TENSORFLOW)
    return None


def image_of(build: Build) -> str | None:
    """Return the tag that a build's official image would have. Not every build has one, and a nightly never does."""
    if build.framework == TENSORFLOW and not build.cpu_only:
        return f"tensorflow/tensorflow:{build.release}-gpu"
    if build.framework != TORCH or not build.cuda or build.nightly:
        return None
    cudnn = 8 if older(build.release, _FIRST_WITH_CUDNN_9) else 9
    return f"pytorch/pytorch:{build.release}-cuda{build.cuda}-cudnn{cudnn}-runtime"
