"""Lets the real frameworks take the simulated cards for CUDA devices. No CUDA code runs: all stays on the CPU."""

from __future__ import annotations

import importlib.machinery
import os
import sys
from typing import Any

from ..cards import Card, visible
from .notice import Notice


def _cards() -> list[Card]:
    return [] if os.environ.get("POOLDOCS_NO_SIMULATION") else visible(os.environ.get("CUDA_VISIBLE_DEVICES"))


def _simulate_torch(torch: Any) -> None:
    torch.version.cuda = None  # whichever wheel the host has, it serves as a CPU build here
    if cards := _cards():
        from . import functions, tensors
        from .devices import Devices

        devices = Devices(cards, Notice())
        functions.replace(devices)
        tensors.follow(devices)


def _simulate_tensorflow(tensorflow: Any) -> None:
    if cards := _cards():
        from .for_tensorflow import simulate

        simulate(tensorflow, cards, Notice())


def _simulate_jax(jax: Any) -> None:
    if cards := _cards():
        from .for_jax import simulate

        simulate(jax, cards, Notice())


_SIMULATIONS = {"torch": _simulate_torch, "tensorflow": _simulate_tensorflow, "jax": _simulate_jax}


class _AfterImport:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name in _SIMULATIONS else None
        if spec:
            load = spec.loader.exec_module

            def load_and_simulate(module: Any) -> None:
                load(module)
                _SIMULATIONS[name](sys.modules[name])

            spec.loader.exec_module = load_and_simulate
        return spec


def install() -> None:
    sys.meta_path.insert(0, _AfterImport())
