"""What a Slurm GPU type, such as `rtx8000` or `a100_80gb`, tells about the GPU."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeVar

from pooldocs.base.regex import regex
from pooldocs.pool.catalog.cards import amd_cards, cards, find_card, mig_instance, model_key
from pooldocs.pool.catalog.mentions import designation_of, names_for

T = TypeVar("T")

_PROFILE = regex(r"(.*?)[_-]?((?:\d+c\.)?\d{1,2}g\.\d{1,4}gb(?:[+.-]\w+)*)", re.IGNORECASE)
_BRAND = regex(r"nvidia|tesla|geforce|quadro|amd", re.IGNORECASE)
_ONLY_A_BRAND = regex(rf"(?:{_BRAND.pattern}|[gr]tx|instinct|radeon|[_-])+", re.IGNORECASE)
_ONLY_BY_ITS_WHOLE_NAME = regex(r"Laptop|Max-Q Design|Embedded|Mobile|Special Edition|\d D\b")
_AMD = regex(r"(?<![a-z])(?:amd|radeon|instinct|mi\d|gfx\d)", re.IGNORECASE)
_NVIDIA = regex(r"nvidia|tesla|geforce|quadro|[gr]tx|kepler|maxwell|pascal|volta|turing|ampere|hopper", re.I)
_WITH_GRACE = regex(r"(?<![a-z])(?:gh200|gb[23]00|gb10)(?!\d)|grace", re.IGNORECASE)


@cache
def type_fits(gpu_type: str, name: str) -> bool:
    """Return whether the type consists of some of the name's words, in their order."""
    ends, key = {0}, model_key(gpu_type)
    for word in re.findall(r"[^\W_]+", name.lower()):
        ends |= {end + len(word) for end in ends if key.startswith(word, end)}
    return len(key) in ends


@cache
def models_of_type(gpu_type: str) -> tuple[str, ...]:
    """Return the catalog's models that the type spells. A word without a model number, such as `pascal`, has none."""
    if instance := _PROFILE.fullmatch(gpu_type):
        return tuple(f"{name} MIG {instance[2].lower()}" for name in models_of_type(instance[1]))
    if gpu_type.lower() in ("", "gpu"):
        return ()
    known = [card.name for card in cards().values()] + [card.name for card in amd_cards().values()]
    exact = tuple(name for name in known if model_key(name) == model_key(gpu_type))
    if exact and _BRAND.match(gpu_type):  # Slurm made the type from the GPU's whole name
        return exact
    names = tuple(name for name in known if type_fits(gpu_type, name) and not _ONLY_BY_ITS_WHOLE_NAME.search(name))
    names = names or exact
    return names if len(names) > 1 or exact or re.search(r"\d\d(?!\d*gb)", gpu_type.lower()) else ()


def _models_with_its_number(gpu_type: str) -> tuple[str, ...]:
    """Return the models whose number is in the type, as in `v100l`.

    A short one plus a letter (`p4d`) does not count."""
    named = designation_of(gpu_type)
    if named and (len(named.code) > 3 or re.search(rf"{named.code}(?![a-z])", gpu_type.lower())):
        return tuple(names_for(named))
    return ()


class TypeFacts(NamedTuple):
    """The facts that all models which a GPU type can mean have in common. A fact on which they differ is None."""

    models: tuple[str, ...] = ()  # whole GPUs; empty if the type can mean any
    profile: str | None = None  # the profile of a MIG instance, such as `1g.10gb`
    capability: float | None = None
    gfx: str | None = None
    memory_mib: int | None = None  # nominal
    is_amd: bool | None = None


def _shared(values: Iterable[T]) -> T | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


@cache
def facts_of_type(gpu_type: str | None) -> TypeFacts:
    instance = _PROFILE.fullmatch(gpu_type or "")
    whole, profile = (instance[1], instance[2].lower()) if instance else (gpu_type or "", None)
    # Sites give a brand such as `tesla` also to GPUs that no longer have it in their names.
    models = () if _ONLY_A_BRAND.fullmatch(whole) else models_of_type(whole) or _models_with_its_number(whole)
    amds = [amd_cards()[model_key(name)] for name in models if model_key(name) in amd_cards()]
    if amds or _AMD.search(whole):
        target, mib = _shared(card.target for card in amds), _shared(card.memory_mib for card in amds)
        return TypeFacts(models, gfx=target, memory_mib=mib, is_amd=True)
    nvidias = [card for name in models if (card := find_card(name))]
    capability, mib = _shared(card.capability for card in nvidias), _shared(card.memory_mib for card in nvidias)
    if sized := profile and mig_instance(f"GPU MIG {profile}"):
        mib = sized.memory_mib
    is_nvidia = models or profile or _NVIDIA.search(whole)
    return TypeFacts(models, profile, capability, None, mib, False if is_nvidia else None)


def comes_with_grace(name_or_type: str) -> bool:
    """Return whether such a GPU exists only on one module with NVIDIA's Arm processor."""
    return bool(_WITH_GRACE.search(name_or_type))
