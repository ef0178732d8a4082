"""This machine's simulated cards, and the memory that living processes hold on them."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

CARDS = Path("/etc/pooldocs/cards")  # "DRIVER CUDA", then "UUID CAPABILITY MIB NAME" for each card
USAGE = Path("/run/pooldocs")  # UUID/PID holds that process's MiB


@dataclass(frozen=True)
class Card:
    index: int
    uuid: str
    capability: str
    memory: int
    name: str

    def users(self) -> dict[int, int]:
        held = {}
        for file in (USAGE / self.uuid).glob("*"):
            with suppress(OSError, ValueError):
                os.kill(int(file.name), 0)
                held[int(file.name)] = int(file.read_text())
        return held

    @property
    def used(self) -> int:
        return min(sum(self.users().values()), self.memory)

    def hold(self, mib: int) -> None:
        (USAGE / self.uuid).mkdir(parents=True, exist_ok=True)
        draft = USAGE / self.uuid / f"{os.getpid()}.new"
        draft.write_text(str(mib))
        draft.replace(draft.with_suffix(""))


def driver_and_cuda() -> list[str]:
    return CARDS.read_text().split()[:2]


def cards() -> list[Card]:
    rows = (line.split(" ", 3) for line in (CARDS.read_text().splitlines()[1:] if CARDS.exists() else []))
    return [Card(index, uuid, capability, int(mib), name) for index, (uuid, capability, mib, name) in enumerate(rows)]


def named(word: str) -> Card | None:
    """By index, or by UUID or a unique prefix of it."""
    found = [card for card in cards() if word == str(card.index) or (word[:4] == "GPU-" and card.uuid.startswith(word))]
    return found[0] if len(found) == 1 else None
