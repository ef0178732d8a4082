"""Which model a Slurm type label, such as `rtx8000` or `a100_80gb`, stands for."""

import re
from functools import cache

from pooldocs import catalog

_PROFILE = re.compile(r"(.*?)[_-]?((?:\d+c\.)?\d+g\.\d+gb)", re.IGNORECASE)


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
    if exact := catalog.find_card(label):
        return (exact.name,)
    names = tuple(card.name for card in catalog.cards().values() if fits(label, card.name))
    return names if len(names) > 1 or re.search(r"\d\d(?!\d*gb)", label.lower()) else ()
