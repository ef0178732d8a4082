"""GPU models and their generations."""

import re
from functools import cache
from typing import NamedTuple

from pooldocs.pool.catalog.tables import rows


class NvidiaCard(NamedTuple):
    name: str
    capability: float
    memory_mib: int | None  # nominal; None where it is unknown or the model comes in several sizes
    source: str
    first_named: str = ""  # the first driver branch that lists it, if that is after 470


class AmdCard(NamedTuple):
    name: str
    target: str  # such as `gfx90a`
    memory_mib: int | None


class Generation(NamedTuple):
    name: str
    last_driver: str | None  # the last driver branch that supports it


@cache
def model_key(name: str) -> str:
    """Normalise a name by removing case, punctuation and brands, so `GTX 1080` equals `NVIDIA GeForce GTX 1080`."""
    return re.sub(r"nvidia|geforce|tesla|generation|amd|instinct|[\W_]", "", name.lower()) or name


def _mib(gib: str) -> int | None:
    return int(gib) * 1024 if gib.isdigit() else None


@cache
def amd_cards() -> dict[str, AmdCard]:
    """Return AMD's GPU models by their `model_key`."""
    return {model_key(row["name"]): AmdCard(row["name"], row["target"], _mib(row["memory_gib"])) for row in rows("amd")}


@cache
def is_amd_name(name: str) -> bool:
    return bool(re.search(r"(?i)\b(?:AMD|Radeon|Instinct)\b", name)) or model_key(name) in amd_cards()


@cache
def cards() -> dict[str, NvidiaCard]:
    """Return NVIDIA's GPU models by their `model_key`."""
    return {
        model_key(row["name"]): NvidiaCard(
            row["name"],
            float(row["capability"]),
            _mib(row["memory_gib"]),
            row["source"],
            row["first_named"],
        )
        for row in rows("cards")
    }


class Instance(NamedTuple):
    """The facts in the name of a MIG instance, such as `NVIDIA A30 MIG 2g.12gb`."""

    parent: str
    profile: str
    slices: int
    memory_mib: int


@cache
def mig_instance(name: str) -> Instance | None:
    found = re.fullmatch(r"(.+) MIG ((?:\d+c\.)?(\d{1,2})g\.(\d{1,4})gb\S*)", name, re.IGNORECASE)
    return Instance(found[1], found[2].lower(), int(found[3]), int(found[4]) * 1024) if found else None


@cache
def find_card(name: str) -> NvidiaCard | None:
    """Find an NVIDIA model. A MIG instance, `NAME MIG 1g.5gb`, has its parent's capability and its own memory."""
    if instance := mig_instance(name):
        parent = cards().get(model_key(instance.parent))
        return parent and parent._replace(name=f"{parent.name} MIG {instance.profile}", memory_mib=instance.memory_mib)
    return cards().get(model_key(name))


@cache
def generation(capability: float | None) -> Generation | None:
    earlier = [row for row in rows("generations") if capability and float(row["capability"]) <= capability < 13]
    return Generation(earlier[-1]["name"], earlier[-1]["last_driver"] or None) if earlier else None
