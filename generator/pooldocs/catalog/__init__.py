"""Shipped facts about Linux x86-64 PyTorch wheels, NVIDIA cards and drivers. Each row names its source."""

from pooldocs.catalog.builds import Build, Caveat, builds, caveats, find_build, parse_architectures, reported_build
from pooldocs.catalog.cards import Card, Generation, Instance, cards, find_card, generation, mig_instance, model_key
from pooldocs.catalog.drivers import cuda_major, cuda_of_driver, numbers, older, toolkit_driver

__all__ = [
    "Build",
    "Card",
    "Caveat",
    "Generation",
    "Instance",
    "builds",
    "cards",
    "caveats",
    "cuda_major",
    "cuda_of_driver",
    "find_build",
    "find_card",
    "generation",
    "mig_instance",
    "model_key",
    "numbers",
    "older",
    "parse_architectures",
    "reported_build",
    "toolkit_driver",
]
