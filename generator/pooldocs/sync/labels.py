"""Which model a Slurm type label, such as `rtx8000` or `a100_80gb`, stands for."""

import re
from functools import cache

from pooldocs import catalog

_PROFILE = re.compile(r"(.*?)[_-]?((?:\d+c\.)?\d+g\.\d+gb)", re.IGNORECASE)
_BRAND = re.compile(r"nvidia|tesla|geforce|quadro|amd", re.IGNORECASE)
_ONLY_BY_ITS_WHOLE_NAME = re.compile(r"Laptop|Max-Q Design|Embedded|Mobile|Special Edition|\d D\b")


@cache
def fits(label: str, name: str) -> bool:
    """Whether the label is some of the name's words, in their order."""
    ends, key = {0}, catalog.model_key(label)
    for word in re.findall(r"[^\W_]+", name.lower()):
        ends |= {end + len(word) for end in ends if key.startswith(word, end)}
    return len(key) in ends


@cache
def candidates(label: str) -> tuple[str, ...]:
    """The catalog's models that it can mean. A word without a model number, such as `pascal`, means none."""
    if instance := _PROFILE.fullmatch(label):
        return tuple(f"{name} MIG {instance[2].lower()}" for name in candidates(instance[1]))
    known = [card.name for card in catalog.cards().values()] + [card.name for card in catalog.amd_cards().values()]
    exact = tuple(name for name in known if catalog.model_key(name) == catalog.model_key(label))
    if exact and _BRAND.match(label):  # Slurm has made it of the card's whole name
        return exact
    names = tuple(name for name in known if fits(label, name) and not _ONLY_BY_ITS_WHOLE_NAME.search(name)) or exact
    return names if len(names) > 1 or exact or re.search(r"\d\d(?!\d*gb)", label.lower()) else ()
