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
        self.bytes = dict.fromkeys(cards, 0)  # of living tensors
        self.held = dict.fromkeys(cards, 0)  # the MiB that each card shows for this process
        self.homes: dict[int, Card] = {}  # by the id of a tensor's storage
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

    def reserve(self, card: Card, size: int) -> None:
        """Shows this many bytes on the card, if it has room for them."""
        mib = CONTEXT_MIB + -(-size // 2**20)
        if mib == self.held[card]:
            return
        if mib - self.held[card] > card.memory - card.used:
            raise self.torch.cuda.OutOfMemoryError(f"CUDA out of memory: the simulated {card.name} is full.")
        self.held[card] = mib
        card.hold(mib)

    def release(self, storage: int, size: int) -> None:
        self.bytes[self.homes.pop(storage)] -= size

    def storage(self, value: Any) -> Any:
        plain = type(value) in (self.torch.Tensor, self.torch.nn.Parameter) and value.layout == self.torch.strided
        return value.untyped_storage() if plain else None

    def place(self, value: object, card: Card) -> None:
        """Counts a tensor until its last view is gone. The card shows the peak, as PyTorch keeps what it took."""
        storage = self.storage(value)
        if storage is None or id(storage) in self.homes:
            return
        total = self.bytes[card] + storage.nbytes()
        self.reserve(card, max(total, (self.held[card] - CONTEXT_MIB) << 20))
        self.bytes[card], self.homes[id(storage)] = total, card
        weakref.finalize(storage, self.release, id(storage), storage.nbytes())

    def empty_cache(self) -> None:
        for card in filter(self.held.get, self.cards):
            self.reserve(card, self.bytes[card])

    def call(self, function: Any, args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        tensor = self.torch.Tensor
        if function is tensor.cuda:
            device = args[1] if args[1:] else options.get("device")
            function, args, options = tensor.to, (args[0], f"cuda:{self.cards.index(self.card(device))}"), {}
        moves = function in (tensor.to, self.torch._C._nn._parse_to)
        device = next(filter(self.is_cuda, [options.get("device"), *(args if moves else ())]), None)
        if device is None:  # a result lies where its operands do
            card = next(filter(None, (self.homes.get(id(self.storage(arg))) for arg in args)), None)
        else:
            card = self.card(device)
            args = tuple("cpu" if moves and self.is_cuda(arg) else arg for arg in args)
            options = options | {"device": "cpu"} if "device" in options else options
        result = function(*args, **options)
        if card:
            self.place(result, card)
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
        empty_cache=devices.empty_cache,
        memory_allocated=lambda device=None: devices.bytes[devices.card(device)],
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
