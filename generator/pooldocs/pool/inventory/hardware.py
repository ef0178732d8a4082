"""GPUs and hosts, as frozen objects. Pages see these objects, so their attributes are part of the interface."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pooldocs.pool import catalog
from pooldocs.pool.inventory.values import RESERVED, Memory, Nominal

FOR_OWNERS = "its node is in no partition that is open to all users"
ANY_GPU = "GPU"
"""What nvidia-smi and the series' programs print beside the name of every model."""


def name_without_model(gres: str | None) -> str:
    """Return what pages and messages call a GPU whose model is not known."""
    return f"GPU of type {gres}" if gres else "GPU of unknown model"


def usual_arch(gpus: Iterable[str | None]) -> str:
    """Return the processors of a host for which the inventory names none, from its GPUs' names or types."""
    return "aarch64" if any(catalog.comes_with_grace(gpu or "") for gpu in gpus) else catalog.ARCH


@dataclass(frozen=True)
class Sharing:
    """How many times HTCondor offers each GPU. The object is false if that is once."""

    mode: Literal["divide", "repeat"] | None = None
    shares: int = 1

    def __bool__(self) -> bool:
        return self.shares > 1

    def __str__(self) -> str:
        return f"{self.mode} {self.shares}" if self else "no sharing"


@dataclass(frozen=True, slots=True, eq=False)
class Gpu:
    """One physical GPU or MIG instance, with the facts of its host that decide what runs on it."""

    name: str
    capability: float | None
    memory: Memory | None
    uuid: str | None
    gres: str | None
    exclude: str | None
    host: str
    driver: str | None
    glibc: str | None
    sharing: Sharing
    line: int
    arch: str = catalog.ARCH
    gfx: str | None = None  # the target of an AMD GPU, which has no `capability` and no `driver`
    is_amd: bool = False
    driver_cuda: str | None = None  # the CUDA version of a driver whose own version is not known
    is_named: bool = True  # false if its model is not known, and `name` only describes it

    def __str__(self) -> str:
        return self.name

    @property
    def type_facts(self) -> catalog.TypeFacts:
        """The facts that its Slurm type implies."""
        return catalog.facts_of_type(self.gres)

    @property
    def has_unknown_maker(self) -> bool:
        """Whether it may be either NVIDIA's or AMD's."""
        return not (self.is_named or self.target or self.instance) and self.type_facts.is_amd is None

    @property
    def target(self) -> float | str | None:
        """Its compute capability or AMD target, which decides what GPU code it runs."""
        return self.capability or self.gfx

    @property
    def offered_cuda(self) -> str | None:
        """Return the CUDA version that its driver offers, if that is known."""
        return catalog.cuda_of_driver(self.driver) if self.driver else self.driver_cuda

    @property
    def is_in_service(self) -> bool:
        """Whether anyone can use it: ordinary users, or the owners of its node."""
        return self.exclude in (None, FOR_OWNERS)

    @property
    def is_covered_by_catalog(self) -> bool:
        """Whether the catalog's builds are for it."""
        return not self.is_amd and self.arch == catalog.ARCH

    @property
    def device_name(self) -> str:
        """The name that the driver reports. Branches before 465 leave out `NVIDIA `."""
        if not self.is_named:
            return ANY_GPU
        return self.name.removeprefix("NVIDIA ") if self.driver and catalog.older(self.driver, "465") else self.name

    @property
    def instance(self) -> catalog.Instance | None:
        """The facts of its MIG instance, or None if it is a whole GPU."""
        if self.is_named:
            return catalog.mig_instance(self.device_name)
        if profile := self.type_facts.profile:
            return catalog.mig_instance(f"{ANY_GPU} MIG {profile}")
        return catalog.Instance(ANY_GPU, "", 1, self.memory or 0) if (self.uuid or "").startswith("MIG") else None

    @property
    def physical_name(self) -> str:
        """The name in `nvidia-smi`'s tables, which know only whole GPUs."""
        return self.instance.parent if self.instance else self.device_name

    @property
    def advertised_memory(self) -> Memory | None:
        divided = self.memory and self.sharing.mode == "divide"
        return Memory(self.memory // self.sharing.shares) if self.memory and divided else self.memory

    @property
    def assured_mib(self) -> int:
        """The least memory that it can really be advertised with, or 0 if that is not known."""
        advertised = self.advertised_memory or 0
        return round(advertised * (1 - RESERVED)) if isinstance(self.memory, Nominal) else int(advertised)

    @property
    def is_whole(self) -> bool:
        """Whether a job that gets it has a GPU to itself."""
        return not (self.sharing or self.instance)

    @property
    def traits(self) -> Hashable:
        """Everything that distinguishes it from another GPU, except its host and UUID."""
        card = self.name, self.capability, self.memory, self.gres, self.exclude
        host = self.driver, self.driver_cuda, self.glibc, self.sharing.mode, self.sharing.shares, self.arch
        return *card, self.gfx, isinstance(self.memory, Nominal), *host


@dataclass(frozen=True, eq=False)
class Kind:
    """GPUs with the same traits. Rules are applied to `gpu` once, however many hosts share them."""

    gpus: tuple[Gpu, ...]

    @property
    def gpu(self) -> Gpu:
        return self.gpus[0]

    @cached_property
    def hosts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(gpu.host for gpu in self.gpus))


@dataclass(frozen=True, eq=False)
class Model:
    """The GPUs of one name in a pool, without the excluded ones."""

    kinds: tuple[Kind, ...]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.kinds[0].gpu.name

    @property
    def device_name(self) -> str:
        """The text that every driver's name for this model contains."""
        return min((kind.gpu.device_name for kind in self.kinds), key=len)

    @property
    def is_named(self) -> bool:
        """Whether the model is known. If not, this object stands for the GPUs of one Slurm type."""
        return self.kinds[0].gpu.is_named

    @property
    def instance(self) -> catalog.Instance | None:
        return catalog.mig_instance(self.device_name) if self.is_named else self.kinds[0].gpu.instance

    @property
    def capability(self) -> float | None:
        if not self.is_named and len({kind.gpu.capability for kind in self.kinds}) > 1:
            return None
        return next((kind.gpu.capability for kind in self.kinds if kind.gpu.capability), None)

    @property
    def sm(self) -> str | None:
        """The name of its machine code for nvcc, such as `sm_86`."""
        return f"sm_{round(self.capability * 10)}" if self.capability else None

    @property
    def target(self) -> float | str | None:
        return self.capability or next((kind.gpu.gfx for kind in self.kinds if kind.gpu.gfx), None)

    @property
    def is_amd(self) -> bool:
        return self.kinds[0].gpu.is_amd

    @property
    def generation(self) -> str | None:
        known = catalog.generation(self.capability)
        return known.name if known else None

    @property
    def memory(self) -> Memory | None:
        """The memory of one GPU. If the GPUs of this model differ, it is the smallest."""
        return min((kind.gpu.memory for kind in self.kinds if kind.gpu.memory), default=None)

    @cached_property
    def gpus(self) -> tuple[Gpu, ...]:
        return tuple(gpu for kind in self.kinds for gpu in kind.gpus)

    @property
    def count(self) -> int:
        return len(self.gpus)

    @cached_property
    def hosts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(host for kind in self.kinds for host in kind.hosts))


@dataclass(frozen=True, slots=True, eq=False)
class Host:
    name: str
    cpus: int | None = None
    memory: Memory | None = None
    driver: str | None = None
    glibc: str | None = None
    sharing: Sharing = Sharing()
    partitions: tuple[str, ...] = ()
    cards: tuple[Gpu, ...] = ()  # including the excluded GPUs
    line: int = 1
    arch: str = catalog.ARCH
    features: tuple[str, ...] = ()
    hostname: str | None = None  # set only if it differs from `name`
    key: str = ""  # its key under `hosts`: its name, or the range that it is in
    driver_cuda: str | None = None  # the CUDA version of a driver whose own version is not known
    cuda_attributes: tuple[str, ...] = ()  # the attributes of HTCondor before 9.8 that it advertises
    start: str | None = None  # HTCondor's expression for the jobs that it admits

    def __str__(self) -> str:
        return self.name

    @property
    def gpus(self) -> tuple[Gpu, ...]:
        return tuple(card for card in self.cards if not card.exclude)

    @property
    def has_amd(self) -> bool:
        return any(card.is_amd for card in self.cards)

    @property
    def has_only_nvidia_gpus(self) -> bool:
        """Whether it has GPUs, and none of them is AMD's."""
        return bool(self.cards) and not self.has_amd

    @property
    def place(self) -> Hashable:
        """The properties that a request can ask for, other than its size and GPUs."""
        return self.partitions, self.features, self.arch, self.cuda_attributes, self.start

    @property
    def short_name(self) -> str:
        return self.name.partition(".")[0]


class HostGroup(tuple[Host, ...]):
    """Hosts that all have the same number of GPUs, in the inventory's order."""

    @cached_property
    def names(self) -> list[str]:
        return [host.name for host in self]

    @cached_property
    def cards_by_position(self) -> list[tuple[Gpu, ...]]:
        """The first GPU of every host, then the second, and so on."""
        return list(zip(*(host.cards for host in self), strict=True))

    @property
    def memory(self) -> Memory | None:
        """The memory of the smallest host, which a job can count on."""
        return min((host.memory for host in self if host.memory), default=None)
