"""What a rehearsal's machines get beside Debian: the lab's cards and software, or what stands in for them."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Provision:
    mounts: dict[str, Path] = field(default_factory=dict)  # read-only, by name below /opt/pooldocs
    files: dict[str, str] = field(default_factory=dict)  # on every machine, by path; `#!` makes one executable
