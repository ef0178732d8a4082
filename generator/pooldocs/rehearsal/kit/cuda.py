"""Lets real PyTorch take the simulated cards for CUDA devices. No CUDA code runs: every tensor stays on the CPU."""

import importlib.machinery
import itertools
import os
import sys
import weakref
from types import SimpleNamespace
from typing import Any

from .cards import Card, named

NOTICE = "[simulated GPU: the arithmetic runs on the CPU]"
CONTEXT_MIB = 300  # about what a process holds on a real card before its first tensor


def _visible() -> list[Card]:
    """As in CUDA, the list ends at the first entry that names no card."""
    words = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, range(64)))).split(",")
    found = itertools.takewhile(bool, (named(word.strip()) for word in words))
    return list(dict.fromkeys(filter(None, found)))


class _Devices:
    def __init__(self, torch: Any, cards: list[Card]) -> None:
        self.torch, self.cards = torch, cards
        self.bytes, self.peak = dict.fromkeys(cards, 0), dict.fromkeys(cards, 0)
        self.announced = False

    def card(self, device: Any = None) -> Card:
        if not self.announced:
            self.announced = True
            print(NOTICE, flush=True)
        index = device if isinstance(device, int) else int(str(device or "").partition(":")[2] or 0)
        if index >= len(self.cards):
            raise RuntimeError("CUDA error: invalid device ordinal")
        return self.cards[index]

    def is_cuda(self, value: object) -> bool:
        return isinstance(value, str | self.torch.device) and str(value).partition(":")[0] == "cuda"

    def count(self, card: Card, size: int) -> None:
        """PyTorch keeps what it has once taken from a card, so the card shows the peak."""
        self.bytes[card] += size
        if (mib := CONTEXT_MIB + self.bytes[card] // 2**20) > self.peak[card]:
            self.peak[card] = mib
            card.hold(mib)

    def call(self, function: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        tensor = self.torch.Tensor
        if function is tensor.cuda:
            function, args, options = tensor.to, (args[0], "cuda"), {}
        moves = function in (tensor.to, self.torch._C._nn._parse_to)
        device = next(filter(self.is_cuda, [options.get("device"), *(args if moves else ())]), None)
        if device is None:
            return function(*args, **options)
        card = self.card(device)
        args = tuple("cpu" if moves and self.is_cuda(arg) else arg for arg in args)
        result = function(*args, **(options | {"device": "cpu"} if "device" in options else options))
        if isinstance(result, tensor):
            self.count(card, result.nbytes)
            weakref.finalize(result, self.count, card, -result.nbytes)
        return result

    def properties(self, device: Any = None) -> SimpleNamespace:
        card = self.card(device)
        major, minor = map(int, card.capability.split("."))
        return SimpleNamespace(
            name=card.name, major=major, minor=minor, total_memory=card.memory << 20, uuid=card.uuid[4:]
        )


def _simulate(torch: Any) -> None:
    torch.version.cuda = None  # whichever wheel the host has, it serves as a CPU build here
    cards = [] if os.environ.get("POOLDOCS_NO_SIMULATION") else _visible()
    if not cards:
        return
    devices = _Devices(torch, cards)
    vars(torch.cuda).update(
        is_available=lambda: True,
        device_count=lambda: len(cards),
        current_device=lambda: 0,
        synchronize=lambda device=None: None,
        is_current_stream_capturing=lambda: False,
        get_device_properties=devices.properties,
        get_device_name=lambda device=None: devices.card(device).name,
        get_device_capability=lambda device=None: tuple(map(int, devices.card(device).capability.split("."))),
        mem_get_info=lambda device=None: ((c := devices.card(device)).memory - c.used << 20, c.memory << 20),
    )

    class OnTheCpu(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
        def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            return devices.call(function, args, kwargs or {})

    OnTheCpu().__enter__()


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
