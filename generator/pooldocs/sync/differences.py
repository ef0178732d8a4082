"""What a comparison yields."""

from dataclasses import dataclass, field

from pooldocs.base.findings import Finding
from pooldocs.inventory import Memory
from pooldocs.languages.yaml.patching import Edit


@dataclass(frozen=True, eq=False)
class Difference:
    subject: str  # a host, an environment or the pool
    text: str
    edits: tuple[Edit, ...]
    drift: bool = True  # otherwise the inventory is right, and only lacks this fact


@dataclass
class Comparison:
    differences: list[Difference] = field(default_factory=list)
    unnamed: list[Finding] = field(default_factory=list)  # drift that cannot be written without more output
    notes: list[str] = field(default_factory=list)
    compared: int = 0  # hosts
    environments: int = 0  # that were read

    @property
    def drift(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.drift]

    @property
    def edits(self) -> list[Edit]:
        return [edit for difference in self.differences for edit in difference.edits]


def size(memory: Memory) -> str:
    """Exactly, as the inventory takes it."""
    return f"{memory.mib} MiB"
