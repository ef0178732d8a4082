"""Lets the real frameworks take the simulated cards for CUDA devices. No CUDA code runs: all stays on the CPU.

A stand-in takes any card. A real build takes those that it would take on the pool.
"""

from __future__ import annotations

import importlib.machinery
import os
import pkgutil
import sys
from typing import Any

from ..cards import Card, visible
from .notice import Notice


def _cards() -> list[Card]:
    return [] if os.environ.get("POOLDOCS_NO_SIMULATION") else visible(os.environ.get("CUDA_VISIBLE_DEVICES"))


def _simulate_torch(torch: Any, is_real: bool) -> None:
    if not is_real or os.environ.get("POOLDOCS_NO_SIMULATION"):
        torch.version.cuda = None  # whichever wheel it is, it serves as a CPU build here
    cards = _cards()
    if not cards or (is_real and torch.version.cuda is None):
        return
    from . import functions, tensors
    from .builds import RealBuild, StandIn
    from .devices import Devices

    build = RealBuild() if is_real else StandIn()
    if build.accepts_the_driver():
        devices = Devices(cards, Notice(), build)
        functions.replace(devices)
        tensors.follow(devices)


def _simulate_tensorflow(tensorflow: Any, is_real: bool) -> None:
    if _cards() and (not is_real or tensorflow.test.is_built_with_cuda()):
        from .for_tensorflow import simulate

        simulate(tensorflow, _cards(), Notice())


def _has_cuda_plugin() -> bool:
    plugins = importlib.machinery.PathFinder.find_spec("jax_plugins")
    folders = list(plugins.submodule_search_locations or ()) if plugins else []
    return any("cuda" in module.name for module in pkgutil.iter_modules(folders))


def _simulate_jax(jax: Any, is_real: bool) -> None:
    if _cards() and (not is_real or _has_cuda_plugin()):
        from .for_jax import simulate

        simulate(jax, _cards(), Notice())


_SIMULATIONS = {"torch": _simulate_torch, "tensorflow": _simulate_tensorflow, "jax": _simulate_jax}


class _AfterImport:
    def __init__(self, stand_ins: str) -> None:
        self._stand_ins = stand_ins

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name in _SIMULATIONS else None
        if spec and spec.origin:
            load = spec.loader.exec_module

            def load_and_simulate(module: Any) -> None:
                load(module)
                _SIMULATIONS[name](sys.modules[name], not spec.origin.startswith(self._stand_ins))

            spec.loader.exec_module = load_and_simulate
        return spec


def install(stand_ins: str = "/") -> None:
    """`stand_ins` is how the path of such a package begins."""
    sys.meta_path.insert(0, _AfterImport(stand_ins))
