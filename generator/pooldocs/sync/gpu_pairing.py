"""Decides which of the GPUs that were observed on a host is which GPU of the inventory."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pooldocs.pool import catalog
from pooldocs.pool.catalog import model_key
from pooldocs.pool.inventory import Gpu
from pooldocs.schedulers.observation import SeenGpu, same_size

PairingRule = Callable[[Gpu, SeenGpu], object]

# A driver gives these names to a GPU that is newer than itself.
_UNNAMED_BY_DRIVER = ("Graphics Device", "NVIDIA Graphics Device")


@dataclass(frozen=True)
class Pairing:
    pairs: dict[Gpu, SeenGpu]
    unseen: list[Gpu]
    new: list[SeenGpu]
    is_ambiguous: bool = False  # models were seen, and nothing tells which GPU type each has


def whole_model_key(name: str) -> str:
    """Return the key of a GPU's model. For a MIG instance, it is that of the physical GPU."""
    return model_key(name.partition(" MIG ")[0])


def same_model(card: Gpu, seen: SeenGpu) -> bool:
    return card.is_named and seen.name is not None and model_key(seen.name) == model_key(card.name)


def tells_model(seen: SeenGpu) -> bool:
    return bool(seen.name) and seen.name not in _UNNAMED_BY_DRIVER


def renamed(card: Gpu, seen: SeenGpu) -> bool:
    return card.is_named and tells_model(seen) and not same_model(card, seen)


def same_uuid(card: Gpu, seen: SeenGpu) -> bool:
    digits = seen.uuid[4:] if seen.uuid else seen.uuid_start
    return bool(card.uuid and digits and card.uuid.startswith(digits, 4))


def other_uuid(card: Gpu, seen: SeenGpu) -> bool:
    return bool(card.uuid and (seen.uuid or seen.uuid_start)) and not same_uuid(card, seen)


def is_replaced(card: Gpu, seen: SeenGpu) -> bool:
    return other_uuid(card, seen) or renamed(card, seen)


def _same_size(card: Gpu, seen: SeenGpu) -> bool:
    return not (card.memory and seen.memory) or same_size(card.memory, seen.memory)


def _could_be(card: Gpu, seen: SeenGpu) -> bool:
    """Return whether an observed GPU without a model may be this one of the inventory."""
    silent = not seen.name and not (seen.gres and catalog.models_of_type(seen.gres))
    relabelled = seen.gres and card.gres and seen.gres.lower() != card.gres.lower()
    alike = seen.instance <= bool(card.instance) and _same_size(card, seen)
    return silent and alike and not relabelled and not other_uuid(card, seen)


def _may_be_its_model(card: Gpu, seen: SeenGpu) -> bool:
    """Return whether the observed GPU can be this one, whose model the inventory lacks."""
    if card.is_named or not seen.name or seen.split or other_uuid(card, seen):
        return False
    ours, theirs = card.instance, catalog.mig_instance(seen.name)
    return ours.profile in ("", theirs.profile) if ours and theirs else not ours and not (theirs and card.gres)


def _fits_its_type(card: Gpu, seen: SeenGpu) -> bool:
    return _may_be_its_model(card, seen) and whole_model_key(seen.name or "") in map(model_key, card.type_facts.models)


def _gains_its_type(card: Gpu, seen: SeenGpu) -> bool:
    return bool(seen.gres) and not (card.is_named or card.gres)


# The most certain rule comes first.
_PAIRING_RULES: tuple[PairingRule, ...] = (
    same_uuid,
    lambda card, seen: seen.gres and seen.gres == card.gres,
    lambda card, seen: same_model(card, seen) and _same_size(card, seen) and not other_uuid(card, seen),
    lambda card, seen: same_model(card, seen) and not other_uuid(card, seen),
    lambda card, seen: seen.gres and catalog.models_of_type(seen.gres) == (card.name,),
    lambda card, seen: seen.gres and card.is_named and catalog.type_fits(seen.gres, card.name),
    _could_be,
    _gains_its_type,
)


def _paired_by(rule: PairingRule, pairing: Pairing) -> Pairing:
    pairs, unseen, new = dict(pairing.pairs), list(pairing.unseen), []
    for one in pairing.new:
        if card := next((card for card in unseen if rule(card, one)), None):
            pairs[card] = one
            unseen.remove(card)
        else:
            new.append(one)
    return Pairing(pairs, unseen, new)


def _with_models_found(pairing: Pairing) -> Pairing:
    """Pair the GPUs that lack a model with the observed models, wherever that needs no guess."""
    for rule in (_fits_its_type, _may_be_its_model):
        while True:
            links = {(card.gres, one.name) for card in pairing.unseen for one in pairing.new if rule(card, one)}
            types, models = Counter(gres for gres, _ in links), Counter(name for _, name in links)
            # A type may have several models. A model that fits several types is certain only for one with no other.
            sure = {(gres, name) for gres, name in links if models[name] == 1 or types[gres] == 1}
            if not sure:
                break
            pairing = _paired_by(partial(_is_among, sure, rule), pairing)
    doubtful = {name for _, name in links}
    new = [one for one in pairing.new if one.name not in doubtful]
    return replace(pairing, new=new, is_ambiguous=bool(doubtful))


def _is_among(links: set[tuple[str | None, str | None]], rule: PairingRule, card: Gpu, seen: SeenGpu) -> bool:
    return (card.gres, seen.name) in links and bool(rule(card, seen))


def _without_split_cards(pairing: Pairing) -> Pairing:
    """Drop the physical GPUs that a source shows in place of MIG instances that it cannot name."""
    wholes = {model_key(one.name) for one in pairing.new if one.name and one.split is not False}
    instances = [card for card in pairing.unseen if card.instance]
    parents = {card: whole_model_key(card.name) for card in instances if card.is_named}
    split = wholes if len(parents) < len(instances) else wholes.intersection(parents.values())
    new = [one for one in pairing.new if not (one.name and one.split is not False and model_key(one.name) in split)]
    return replace(pairing, unseen=[card for card in pairing.unseen if parents.get(card) not in split], new=new)


def pair(cards: Sequence[Gpu], seen: Sequence[SeenGpu], is_partial: bool) -> Pairing:
    """Pair a host's GPUs with the observed ones. In a partial list, a new UUID need not replace a missing one."""
    # An excluded GPU is the one most likely to be hidden from a scheduler.
    pairing = Pairing({}, sorted(cards, key=lambda card: bool(card.exclude)), list(seen))
    for rule in _PAIRING_RULES if is_partial else (*_PAIRING_RULES, same_model):
        if pairing.new and pairing.unseen:
            pairing = _paired_by(rule, pairing)
    return _without_split_cards(_with_models_found(pairing))


def with_siblings_named(pairing: Pairing) -> Pairing:
    """Give a model to the unseen GPUs of a type, from those that were seen. A job often sees only its own GPU."""
    pairs = dict(pairing.pairs)
    for card in (card for card in pairing.unseen if not card.is_named):
        siblings = [seen for other, seen in pairing.pairs.items() if other.name == card.name and seen.name]
        if len({seen.name for seen in siblings}) == 1:
            pairs[card] = replace(siblings[0], uuid=None, uuid_start=None)
    return replace(pairing, pairs=pairs, unseen=[card for card in pairing.unseen if card not in pairs])
