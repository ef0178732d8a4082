"""Reads the whole tree of modules on this machine."""

import json
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pooldocs.base.findings import NoAnswer
from pooldocs.base.grouping import grouped
from pooldocs.pool.modules import Module, ModuleList, module_family
from pooldocs.pool.modules.listing import NAME
from pooldocs.pool.modules.names import candidates
from pooldocs.sync.modules.modulefiles import Modulefile, read_modulefile
from pooldocs.sync.modules.programs import ModuleProgram, Variables, items
from pooldocs.sync.modules.saved import ModulesSeen, folders_in, merged

_DEEPEST = 6  # levels of a hierarchy


@dataclass(frozen=True)
class _File:
    """One modulefile. Several may have the same name, in different folders of MODULEPATH."""

    module: Module
    folder: str
    path: str


def _is_own(folder: str) -> bool:
    """Return whether a folder is in the user's home, or is named after the user."""
    path, home = Path(folder), Path.home().resolve()
    return (home != Path("/") and path.resolve().is_relative_to(home)) or os.environ.get("USER") in path.parts


class _Tree:
    """Reads every level of modules, without those in the user's own folders.

    If the site's login files put such folders into MODULEPATH, they count, since this account holds its software."""

    def __init__(self, program: ModuleProgram) -> None:
        self._program, self._read = program, cache(read_modulefile)
        self._is_software_account = any(map(_is_own, items(program.at_login, "MODULEPATH")))
        self._settings = program.settings()
        self.private: dict[str, None] = {}
        self._start: Variables = program.variables
        if items(self._start, "LOADEDMODULES"):
            purge = ("--force", "purge") if program.system == "lmod" else ("purge", "--force")
            purged = program.after(self._start, *purge) or program.after(self._start, "purge")
            if purged is None:
                raise NoAnswer("`module purge` fails, so your own modules could not be told from the site's")
            self._start = purged
        self._login_modules = items(self._start, "LMOD_SYSTEM_DEFAULT_MODULES") + items(
            program.at_login, "LOADEDMODULES"
        )
        self._roots = self._folders_in(self._start)
        program.variables = self._start = {**self._start, "MODULEPATH": ":".join(self._roots)}

    def _is_private(self, folder: str) -> bool:
        """Return whether a folder is the user's own, and note it if so."""
        if _is_own(folder) and not self._is_software_account:
            self.private[folder] = None
        return folder in self.private or Path(folder).is_relative_to(self._program.home)

    def _folders_in(self, variables: Variables) -> list[str]:
        folders = (os.path.normpath(folder) for folder in items(variables, "MODULEPATH") if folder.startswith("/"))
        return [folder for folder in folders if not self._is_private(folder)]

    def _avail(self, folders: list[str], *options: str) -> str:
        """Run `module avail`. Lmod takes its options before the subcommand, and Environment Modules after it."""
        words = (*options, "avail") if self._program.system == "lmod" else ("avail", *options)
        return self._program.printed(*words, folders=folders)

    def _available(self, folders: list[str]) -> Iterator[_File]:
        """Yield the modules in these folders. Older releases of Environment Modules cannot show the hidden ones."""
        show_hidden = "--show_hidden" if self._program.system == "lmod" else "--all"
        text = self._avail(folders, "-t", show_hidden) or self._avail(folders, "-t")
        if "(@)" in text:  # only the long form names the target of such an alias
            targets = dict(re.findall(r"(?m)^(\S+) -> (\S+)", self._avail(folders, "-l")))
            text = re.sub(r"(?m)^(\S+)\(@\)", lambda alias: f"{alias[1]}(@{targets.get(alias[1], '')})", text)
        for folder in folders_in(text):
            yield from (_File(module, folder.path, f"{folder.path}/{module.name}") for module in folder.modules)

    def _lmod_files(self) -> Iterator[_File]:
        """Yield Lmod's modules. Its spider knows no aliases, so `module avail` is asked for those."""
        try:
            families = json.loads(self._program.spider(self._roots)) or {}
            entries = [(path, entry) for family in families.values() for path, entry in (family or {}).items()]
        except (ValueError, AttributeError):
            raise NoAnswer("Lmod's spider printed something that is not its list of modules") from None
        chains: dict[str, tuple[tuple[str, ...], ...]] = {}
        is_private = cache(self._is_private)
        for path, entry in entries:
            name = entry.get("fullName", "")
            folder = entry.get("mpath") or path.removesuffix(".lua").removesuffix(f"/{name}")
            if NAME.fullmatch(name) and not is_private(folder):
                parents = () if folder in self._roots else entry.get("parentAA", ())
                chains[folder] = tuple(sorted(set(map(tuple, parents))))
                is_sticky = "sticky" in str(entry.get("propT"))
                is_default = entry.get("hidden") and entry.get("wV", "").rpartition("/")[2][:1] in ("^", "s")
                marks = {"hidden": entry.get("hidden"), "sticky": is_sticky, "default": is_default}
                yield _File(Module(name, frozenset(filter(marks.get, marks)), chains[folder]), folder, path)
        for file in self._available(list(chains)):
            if file.module.alias_of:
                yield _File(file.module._replace(after=chains.get(file.folder, ())), file.folder, "")

    def _tcl_files(self, variables: Variables, folders: list[str], chain: tuple[str, ...] = ()) -> Iterator[_File]:
        """Load each module that adds to MODULEPATH, to see the level below it."""
        for file in self._available(folders):
            yield replace(file, module=file.module._replace(after=(chain,) if chain else ()))
            name = file.module.name
            if len(chain) < _DEEPEST and self._read(file.path).extensions and name not in chain:
                loaded = self._program.after(variables, "load", name) or {}
                earlier = self._folders_in(variables)
                if added := [folder for folder in self._folders_in(loaded) if folder not in earlier]:
                    yield from self._tcl_files(loaded, added, (*chain, name))

    def _with_text(self, file: _File, text: Modulefile, levels: int, listed: ModuleList) -> Module:
        """Add what the text of a modulefile tells. `levels` is the number of folders that it is known to open."""
        module = file.module
        known = [[word for word in words if candidates(listed, word)] for words in text.loads]
        loads = {word for words in known for word in words}
        shared = [line for line in text.extensions if not re.search("HOME|USER", line)]
        extends = (text.extensions and not levels) or len(shared) > levels
        has_levels = listed.needed or listed.marked["extends"]
        marks = module.marks | ({"extends"} if extends or (has_levels and not all(known)) else set())
        after = module.after
        if text.needs and self._settings.get("auto_handling") not in ("1", "yes"):
            after = tuple((*chain, *(name for name in text.needs if name not in chain)) for chain in after or [()])
            loads -= set(text.needs)
        return module._replace(marks=marks, after=after, loads=tuple(sorted(loads)))

    def _defaults(self) -> set[str]:
        """Return what each name loads before any level is open. The first folder of MODULEPATH wins."""
        folders = folders_in(self._avail(self._roots, "-t", "-d"))
        names = [module.name for folder in folders for module in folder.modules if not module.alias_of]
        return {group[0] for group in grouped(names, module_family)}

    def _files(self) -> list[_File]:
        """Return all modulefiles, also those in folders that appear only when the login's modules are loaded."""
        is_lmod = self._program.system == "lmod"
        files = list(self._lmod_files() if is_lmod else self._tcl_files(self._start, self._roots))
        logged_in = self._program.after(self._start, "load", *self._login_modules) if self._login_modules else None
        known = {*self._roots, *(file.folder for file in files)}
        if unseen := [each for each in self._folders_in(logged_in or {}) if each not in known and Path(each).is_dir()]:
            self._roots = [*unseen, *self._roots]
            return self._files()
        return files

    def read(self) -> ModuleList:
        if not self._roots:
            return ModuleList({})
        files = self._files()
        own = [Path(path).resolve() for path in items(self._start, "MODULESHOME")]
        if all(any(map(Path(file.path).resolve().is_relative_to, own)) for file in files if file.path):
            return ModuleList({})  # only those that come with the program
        listed = ModuleList.of(merged(file.module for file in files), self._program.system)
        levels = {(chain[-1], chain[:-1], file.folder) for file in files for chain in file.module.after}
        opened = {group[0][:2]: len(group) for group in grouped(levels, lambda level: level[:2])}
        modules = []
        for file in files:
            count = max(opened.get((file.module.name, chain), 0) for chain in file.module.after or [()])
            modules.append(self._with_text(file, self._read(file.path), count, listed))
        settings = ["ignores-case"] if self._settings.get("icase") == "always" else []
        settings += ["exact-versions"] if self._settings.get("extended_default") in ("0", "no") else []
        listed = ModuleList.of(merged(modules), self._program.system, settings)
        at_login = {module.name for word in self._login_modules for module in candidates(listed, word)}
        return _tidied(listed, self._defaults(), at_login)


def _tidied(listed: ModuleList, defaults: set[str], at_login: set[str]) -> ModuleList:
    """Mark the defaults among several versions. Keep only those loads that lead to a level of the hierarchy."""
    leading = {module.name for name in listed.needed for module in candidates(listed, name)} | listed.marked["extends"]
    targets = {word: {each.name for each in candidates(listed, word)} for word in {w for m in listed for w in m.loads}}
    while more := {m.name for m in listed if m.name not in leading and any(targets[w] & leading for w in m.loads)}:
        leading |= more
    modules = []
    for module in listed:
        is_default = module.name in defaults or (module.is_default and (module.after or module.is_hidden))
        has_choice = module.is_hidden or len(listed.folders.get(module.family, ())) > 1
        marks = {"default": is_default and has_choice, "login": module.name in at_login}
        loads = tuple(word for word in module.loads if targets[word] & leading and word != module.name)
        modules.append(module._replace(marks=module.marks - {"default"} | set(filter(marks.get, marks)), loads=loads))
    return ModuleList.of(modules, listed.system, listed.settings)


def ask(seconds: float) -> ModulesSeen | None:
    """Read this machine's modules, or return None if it has no module system. Raises NoAnswer."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        program = ModuleProgram(home, seconds)
        if not program.path:
            return None
        tree = _Tree(program)
        return ModulesSeen("this machine", tree.read(), tuple(tree.private))
