"""What a rehearsal's machines get beside Debian: the lab's cards and software, or what stands in for them."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Provision:
    mounts: dict[str, Path] = field(default_factory=dict)  # read-only, by name below /opt/pooldocs
    files: dict[str, str] = field(default_factory=dict)  # on every machine, by path; `#!` makes one executable
    binds: dict[str, str] = field(default_factory=dict)  # paths at which some mounts appear too, with their names
    libraries: list[str] = field(default_factory=list)  # folders that the dynamic linker must know
    spare_libraries: list[str] = field(default_factory=list)  # and those that it takes last
    commands: list[str] = field(default_factory=list)  # for every machine, once it has those
    shared_commands: list[str] = field(default_factory=list)  # for one, since they write below /home
    variables: list[str] = field(default_factory=list)  # `export` lines, for those commands and for a login shell
    profile: list[str] = field(default_factory=list)  # what else a login shell reads

    def add(self, other: "Provision") -> None:
        self.mounts |= other.mounts
        self.binds |= other.binds
        self.files |= other.files
        self.spare_libraries += other.spare_libraries
        self.libraries += other.libraries
        self.commands += other.commands
        self.shared_commands += other.shared_commands
        self.variables += other.variables
        self.profile += other.profile
