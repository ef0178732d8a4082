"""The modules that a cluster has, and the file in which `sync` stores them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex

MAX_MODULES = 200_000
NAME = regex(r"[\w.][\w.+@%^~=:/-]{0,252}(?<![:/])")
UNKNOWN_TARGET = "?"  # the target of an alias, if it is not known
SYSTEMS = ("lmod", "tcl")
# docs/authors/modules.md explains each of these words.
MARKS = ("default", "hidden", "login", "sticky", "extends", "more-versions", "keep")
SETTINGS = ("saved", "incomplete", "hierarchy", "ignores-case", "exact-versions")

_TITLE = "# The modules of a pool, one on each line. `pooldocs sync --write` writes this file."
_SYSTEM_LINE = regex(r"#\s*system:(.*)", re.IGNORECASE)


def module_family(module: str) -> str:
    """Return a module's name without its version."""
    return module.rpartition("/")[0] or module


def natural_order(name: str) -> tuple[list[str], str]:
    """Return a key that sorts `gcc/9` before `GCC/10`, and that before `gcc-toolset`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.lower()).split("/"), name


class Module(NamedTuple):
    """One modulefile, alias or symbolic version.

    `after` holds the alternative sets of modules of which one must be loaded first. `loads` are the modules that this
    one loads itself, as far as they lead to a level of the hierarchy.
    """

    name: str
    marks: frozenset[str] = frozenset()
    after: tuple[tuple[str, ...], ...] = ()
    loads: tuple[str, ...] = ()
    alias_of: str = ""

    def __str__(self) -> str:
        words = [self.name, *(mark for mark in MARKS if mark in self.marks)]
        words += [f"alias={self.alias_of}"] if self.alias_of else []
        words += [f"loads={','.join(self.loads)}"] if self.loads else []
        return " ".join([*words, *(f"after={','.join(chain)}" for chain in self.after)])

    @property
    def is_default(self) -> bool:
        return "default" in self.marks

    @property
    def family(self) -> str:
        return module_family(self.name)

    @property
    def is_hidden(self) -> bool:
        return "hidden" in self.marks


@dataclass(frozen=True, eq=False)
class ModuleList:
    """`system` is one of SYSTEMS, or empty if the list does not say which program it is from."""

    modules: dict[str, Module]
    system: str = ""
    settings: frozenset[str] = frozenset()

    @classmethod
    def of(cls, modules: Iterable[Module], system: str = "", settings: Iterable[str] = ()) -> "ModuleList":
        return cls({module.name: module for module in modules}, system, frozenset(settings))

    def __iter__(self) -> Iterator[Module]:
        return iter(self.modules.values())

    def __len__(self) -> int:
        return len(self.modules)

    @property
    def is_incomplete(self) -> bool:
        """Whether it comes from `module avail`, which shows only the levels of a hierarchy that are open."""
        return "incomplete" in self.settings

    @cached_property
    def folders(self) -> dict[str, list[Module]]:
        """The modules below each leading part of a name: `lang/Python/3.11` is below `lang` and `lang/Python`."""
        folders: dict[str, list[Module]] = {}
        for module in self:
            folder = module.name
            while folder := folder.rpartition("/")[0]:
                folders.setdefault(folder, []).append(module)
        return folders

    @cached_property
    def marked(self) -> dict[str, frozenset[str]]:
        """The names of the modules that have each mark."""
        with_marks = [module for module in self if module.marks]
        return {mark: frozenset(each.name for each in with_marks if mark in each.marks) for mark in MARKS}

    @cached_property
    def needed(self) -> frozenset[str]:
        """The names that some module needs loaded first."""
        return frozenset(name for module in self for chain in module.after for name in chain)

    def versions(self, name: str) -> list[Module]:
        """Return the modules of this name that `module spider` shows, from the oldest to the newest."""
        found = [*self.folders.get(name, ()), *filter(None, [self.modules.get(name)])]
        shown = (module for module in found if not (module.is_hidden or module.alias_of))
        return sorted(shown, key=lambda module: natural_order(module.name))

    def as_text(self) -> str:
        words = [self.system or "unknown", *(setting for setting in SETTINGS if setting in self.settings)]
        lines = (str(self.modules[name]) for name in sorted(self.modules, key=natural_order))
        return "\n".join([_TITLE, f"# system: {' '.join(words)}", *lines, ""])


def _module_on(line: str) -> Module:
    """Read one line of the list. Unknown words are skipped, so a site may write a description after a name."""
    name, *words = line.split()
    name = name.removesuffix("(default)")
    if not NAME.fullmatch(name):
        raise ValueError
    if not words:
        return Module(name)
    pairs = [word.split("=", 1) for word in words if "=" in word]
    return Module(
        name,
        frozenset(word for word in words if word in MARKS),
        tuple(tuple(value.split(",")) for key, value in pairs if key == "after" and value),
        tuple(name for key, value in pairs if key == "loads" for name in value.split(",")),
        next((value for key, value in pairs if key == "alias"), ""),
    )


def parse_module_list(text: str, file: str) -> ModuleList:
    """Parse a list of modules, or raise BadInput."""
    modules, words = [], [""]
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if system_line := _SYSTEM_LINE.match(line):
            words = system_line[1].lower().split() or words
        elif line and not line.startswith("#") and not line.endswith("/"):
            try:
                modules.append(_module_on(line.partition(" #")[0]))
            except ValueError:
                message = f"This line does not begin with a module: {line[:60]!r}."
                fix = "Write one module on each line. Give saved `module avail` output to `pooldocs sync FILE --write`."
                raise BadInput(Finding(Code.BAD_VALUE, file, number, message, fix)) from None
        if len(modules) > MAX_MODULES:
            message = f"This has more than the limit of {MAX_MODULES:,} modules."
            raise BadInput(Finding(Code.LIMIT, file, number, message, "Check that it is the right file."))
    return ModuleList.of(modules, words[0] if words[0] in SYSTEMS else "", set(words) & set(SETTINGS))
