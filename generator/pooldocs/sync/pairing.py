"""Which of the cards that were seen on a host is which of the inventory's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from pooldocs import catalog
from pooldocs.inventory import Gpu
from pooldocs.schedulers.observation import SeenCard, same_size
from pooldocs.sync import labels

_UNNAMED_BY_DRIVER = ("Graphics Device", "NVIDIA Graphics Device")  # a card that is newer than the driver


@dataclass(frozen=True)
class Pairing:
    pairs: dict[Gpu, SeenCard]
    unseen: list[Gpu]
    new: list[SeenCard]


@cache
def _model(name: str) -> str:
    return catalog.model_key(name)


def same_model(card: Gpu, seen: SeenCard) -> bool:
    return seen.name is not None and _model(seen.name) == _model(card.name)


def renamed(card: Gpu, seen: SeenCard) -> bool:
    return bool(seen.name) and seen.name not in _UNNAMED_BY_DRIVER and not same_model(card, seen)


def same_uuid(card: Gpu, seen: SeenCard) -> bool:
    digits = seen.uuid[4:] if seen.uuid else seen.uuid_start
    return bool(card.uuid and digits and card.uuid.startswith(digits, 4))


def _other_uuid(card: Gpu, seen: SeenCard) -> bool:
    return bool(card.uuid and (seen.uuid or seen.uuid_start)) and not same_uuid(card, seen)


def is_replaced(card: Gpu, seen: SeenCard) -> bool:
    return _other_uuid(card, seen) or renamed(card, seen)


def _same_size(card: Gpu, seen: SeenCard) -> bool:
    return not (card.memory and seen.memory) or same_size(card.memory, seen.memory)


def _could_be(card: Gpu, seen: SeenCard) -> bool:
    """A card that nothing is known about is taken for one that the inventory has."""
    silent = not seen.name and not (seen.gres and labels.candidates(seen.gres))
    relabelled = seen.gres and card.gres and seen.gres.lower() != card.gres.lower()
    alike = seen.instance <= (" MIG " in card.name) and _same_size(card, seen)
    return silent and alike and not relabelled and not _other_uuid(card, seen)


# The surest first.
_RULES: tuple[Callable[[Gpu, SeenCard], object], ...] = (
    same_uuid,
    lambda card, seen: seen.gres and seen.gres == card.gres,
    lambda card, seen: same_model(card, seen) and _same_size(card, seen) and not _other_uuid(card, seen),
    lambda card, seen: same_model(card, seen) and not _other_uuid(card, seen),
    lambda card, seen: seen.gres and labels.candidates(seen.gres) == (card.name,),
    lambda card, seen: seen.gres and labels.fits(seen.gres, card.name),
    _could_be,
)


def pair(cards: Sequence[Gpu], seen: Sequence[SeenCard], partial: bool) -> Pairing:
    """In a `partial` list, a card with a new UUID need not replace one that is missing."""
    # An excluded card is the one most likely to be hidden from a scheduler.
    unseen, new, pairs = sorted(cards, key=lambda card: bool(card.exclude)), list(seen), {}
    for rule in _RULES if partial else (*_RULES, same_model):
        waiting, new = new, []
        for one in waiting:
            if card := next((card for card in unseen if rule(card, one)), None):
                pairs[card] = one
                unseen.remove(card)
            else:
                new.append(one)
    # A source that cannot name MIG instances shows the card that they are cut from.
    parents = {_model(card.name.partition(" MIG ")[0]) for card in unseen if " MIG " in card.name}
    split = {_model(one.name) for one in new if one.name and one.split is not False} & parents
    new = [one for one in new if not (one.name and one.split is not False and _model(one.name) in split)]
    unseen = [c for c in unseen if " MIG " not in c.name or _model(c.name.partition(" MIG ")[0]) not in split]
    return Pairing(pairs, unseen, new)
