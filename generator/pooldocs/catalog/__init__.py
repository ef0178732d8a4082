"""Shipped facts about NVIDIA cards and drivers, and the frameworks' Linux x86-64 wheels. Each row names its source."""

from pooldocs.catalog.builds import (
    ARCH,
    Build,
    Caveat,
    builds,
    caveats,
    find_build,
    parse_architectures,
    reported_build,
)
from pooldocs.catalog.cards import Card, Generation, Instance, cards, find_card, generation, mig_instance, model_key
from pooldocs.catalog.drivers import cuda_major, cuda_of_driver, numbers, older, toolkit_driver
from pooldocs.catalog.frameworks import FRAMEWORKS, JAX, TENSORFLOW, TORCH, Framework
from pooldocs.catalog.naming import (
    build_in_image,
    build_of,
    builds_in,
    exact_version,
    framework_of,
    image_name,
    image_of,
)

__all__ = [
    "ARCH",
    "FRAMEWORKS",
    "JAX",
    "TENSORFLOW",
    "TORCH",
    "Build",
    "Card",
    "Caveat",
    "Framework",
    "Generation",
    "Instance",
    "build_in_image",
    "build_of",
    "builds",
    "builds_in",
    "cards",
    "caveats",
    "cuda_major",
    "cuda_of_driver",
    "exact_version",
    "find_build",
    "find_card",
    "framework_of",
    "generation",
    "image_name",
    "image_of",
    "mig_instance",
    "model_key",
    "numbers",
    "older",
    "parse_architectures",
    "reported_build",
    "toolkit_driver",
]
