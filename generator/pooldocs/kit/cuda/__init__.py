"""Lets real PyTorch take the simulated cards for CUDA devices. No CUDA code runs: every tensor stays on the CPU."""

import importlib.machinery
import os
import sys
from typing import Any

from ..cards import visible

NOTICE = "[simulated GPU: the arithmetic runs on the CPU]"


def _simulate(torch: Any) -> None:
    torch.version.cuda = None  # whichever wheel the host has, it serves as a CPU build here
    cards = [] if os.environ.get("POOLDOCS_NO_SIMULATION") else visible(os.environ.get("CUDA_VISIBLE_DEVICES"))
    if cards:
        from . import functions, tensors
        from .devices import Devices

        devices = Devices(cards, NOTICE)
        functions.replace(devices)
        tensors.follow(devices)


class _AfterImport:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name == "torch" else None
        if spec:
            load = spec.loader.exec_module

            def load_and_simulate(module: Any) -> None:
                load(module)
                _simulate(module)

            spec.loader.exec_module = load_and_simulate
        return spec


def install() -> None:
    sys.meta_path.insert(0, _AfterImport())
