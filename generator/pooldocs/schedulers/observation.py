"""What a live pool or a saved output says about hosts. None always means that the source does not show the fact."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Memory, Sharing
from pooldocs.pool.inventory.values import RESERVED
from pooldocs.schedulers.seen_rules import SeenRules

T = TypeVar("T")

QUERY_GPUS = "nvidia-smi --query-gpu=name,uuid,memory.total,driver_version,compute_cap --format=csv"
_LAST_WITHOUT_COMPUTE_CAP = "470"
LIST_GPUS = "nvidia-smi -L"
_ONE_HOST = "Give sync the output of one host at a time."


@dataclass(frozen=True, slots=True)
class SeenGpu:
    name: str | None = None
    memory: Memory | None = None
    capability: float | None = None
    uuid: str | None = None
    uuid_start: str | None = None  # the first hex digits, if the source has no whole UUID
    gres: str | None = None
    instance: bool = False  # a MIG instance, even if it has no name
    split: bool | None = False  # it is split into MIG instances that the source does not name


@dataclass(frozen=True, slots=True)
class SeenHost:
    name: str | None = None
    cards: tuple[SeenGpu, ...] = ()
    partial: bool = False  # it may have more GPUs than these
    driver: str | None = None
    cuda: str | None = None  # the driver's CUDA version
    sharing: Sharing | None = None
    cpus: int | None = None
    memory: Memory | None = None
    partitions: tuple[str, ...] | None = None
    version: str | None = None  # the scheduler's version
    remark: str = ""  # a doubt that the user should hear of
    arch: str | None = None
    features: tuple[str, ...] | None = None
    hostname: str | None = None
    keeps_memory: bool = False  # it reserves memory for its own system, which `memory` leaves out
    is_rough: bool = False  # `cpus` and `memory` include what no job gets
    cuda_attributes: tuple[str, ...] | None = None  # the attributes of HTCondor before 9.8 that it advertises
    start: str | None = None  # HTCondor's START expression, which is empty if it is simply true

    @property
    def driver_cuda(self) -> str | None:
        """Return the driver's CUDA version, where that is all that the source tells of the driver."""
        return None if self.driver else self.cuda


@dataclass(frozen=True)
class Observation:
    source: str  # the file, or the pool that was asked
    hosts: tuple[SeenHost, ...]
    scheduler: str | None = None  # if the output is a scheduler's, it lacks the GPUs that are not offered
    whole_pool: bool = False
    has_gres: bool = False  # so a GPU without a type label really has none
    some_partitions: bool = False  # the hosts may also be in partitions that the output does not show
    names_undescribed_hosts: bool = False  # a `partial` host is one that the output only names, without its GPUs
    rules: SeenRules = field(default_factory=SeenRules)


class HostReader(Protocol):
    """The `hosts` module of each scheduler implements this."""

    def ask(self, seconds: float, /) -> Observation:
        """Read the live pool, with the user's own configuration. Raises NoAnswer."""

    def read(self, text: str, file: str, /) -> Observation | None:
        """Read saved output, or return None if it is not from this scheduler. Raises BadInput."""


def query_gpus(driver: str | None) -> str:
    """Return the form of `QUERY_GPUS` that this driver's nvidia-smi accepts."""
    is_old = driver and not catalog.older(_LAST_WITHOUT_COMPUTE_CAP, driver)
    return QUERY_GPUS.replace(",compute_cap", "") if is_old else QUERY_GPUS


def same_size(one: int, other: int) -> bool:
    """Tell whether two amounts of memory can be the nominal and the reported size of the same hardware."""
    return abs(one - other) <= RESERVED * max(one, other)


def bad_output(file: str, line: int, message: str, fix: str = _ONE_HOST) -> BadInput:
    return BadInput(Finding(Code.BAD_OUTPUT, file, line, message, fix))


def truncated(file: str, line: int, what: str, command: str) -> BadInput:
    message = f"This output is truncated: {what}."
    return BadInput(Finding(Code.TRUNCATED, file, line, message, f"Save the whole output of `{command}` again."))


def required(parse: Callable[[str], T], text: object, what: str, file: str, line: int) -> T:
    """Parse a value that the inventory needs. Raises BadInput."""
    try:
        return parse(str(text))
    except ValueError as problem:
        shown = repr(str(text)[:80])
        raise bad_output(file, line, f"Cannot use {shown} as {what}.", str(problem)) from None


def optional(parse: Callable[[str], T], text: object) -> T | None:
    """Parse a value, or return None. For a missing value, programs print anything from `N/A` to `(null)`."""
    with suppress(ValueError):
        return None if text is None else parse(str(text))
    return None
