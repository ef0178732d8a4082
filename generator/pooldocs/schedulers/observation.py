"""What a pool or a saved output says about hosts. None is always a fact that the source cannot tell."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol, TypeVar

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.inventory import Memory, Sharing

T = TypeVar("T")

QUERY_CARDS = "nvidia-smi --query-gpu=name,uuid,memory.total,driver_version --format=csv"
LIST_CARDS = "nvidia-smi -L"
_RESERVED = 0.12  # ECC and the driver take up to 9% of a card; the closest sizes of one model are 17% apart


@dataclass(frozen=True, slots=True)
class SeenCard:
    name: str | None = None
    memory: Memory | None = None
    capability: float | None = None
    uuid: str | None = None
    uuid_start: str | None = None  # its first hex digits, where the source has no more
    gres: str | None = None
    instance: bool = False  # a MIG instance, even if it has no name
    split: bool | None = False  # into MIG instances that the source does not name


@dataclass(frozen=True, slots=True)
class SeenHost:
    name: str | None = None
    cards: tuple[SeenCard, ...] = ()
    partial: bool = False  # it may have more cards than these
    driver: str | None = None
    cuda: str | None = None  # the driver's CUDA version
    sharing: Sharing | None = None
    cpus: int | None = None
    memory: Memory | None = None
    partitions: tuple[str, ...] | None = None
    version: str | None = None  # of the scheduler
    remark: str = ""  # a doubt that the user should hear of


@dataclass(frozen=True)
class Observation:
    source: str  # the file, or the pool that was asked
    hosts: tuple[SeenHost, ...]
    scheduler: str | None = None  # with one, cards that it does not offer go unseen
    whole_pool: bool = False
    has_gres: bool = False  # so a card without a type label really has none


class HostReader(Protocol):
    """Each scheduler's `hosts` module."""

    def ask(self, seconds: float, /) -> Observation:
        """The live pool, through the user's own configuration. Raises NoAnswer."""

    def read(self, text: str, file: str, /) -> Observation | None:
        """Saved output, or None if it is not this scheduler's. Raises BadInput."""


def same_size(one: int, other: int) -> bool:
    """Whether two amounts of memory are the nominal and the reported size of one thing."""
    return abs(one - other) <= _RESERVED * max(one, other)


def truncated(file: str, line: int, what: str, command: str) -> BadInput:
    message = f"This output is truncated: {what}."
    return BadInput(Finding(Code.TRUNCATED, file, line, message, f"Save the whole output of `{command}` again."))


def required(parse: Callable[[str], T], text: object, what: str, file: str, line: int) -> T:
    """A value that the inventory must be able to hold."""
    try:
        return parse(str(text))
    except ValueError as problem:
        shown = repr(str(text)[:80])
        raise BadInput(Finding(Code.BAD_OUTPUT, file, line, f"Cannot use {shown} as {what}.", str(problem))) from None


def optional(parse: Callable[[str], T], text: object) -> T | None:
    """A value for which a program prints anything from `N/A` to `(null)` when it has none."""
    with suppress(ValueError):
        return None if text is None else parse(str(text))
    return None
