"""Follows `module` commands against a list, and reports only those loads that are sure to fail."""

from collections.abc import Iterable
from typing import NamedTuple

from pooldocs.pool.modules.commands import ModuleCommand
from pooldocs.pool.modules.listing import UNKNOWN_TARGET, Module, ModuleList, module_family, natural_order
from pooldocs.pool.modules.names import candidates, describes_a_module, is_compiler_or_mpi, is_dot_file, known_part


class Failure(NamedTuple):
    """`needs` is empty if there is no such module. Otherwise it has the alternative sets of modules to load first."""

    word: str
    needs: tuple[tuple[str, ...], ...] = ()
    missing: tuple[str, ...] = ()  # those of the first set that are not loaded


class ModuleState(NamedTuple):
    """What a shell may have loaded. Where the list leaves a choice open, `loaded` holds every possibility."""

    listed: ModuleList
    loaded: frozenset[str] = frozenset()
    is_known: bool = False  # nothing but `loaded` is loaded
    chosen: frozenset[str] = frozenset()  # families of which no version but those in `loaded` is loaded
    is_extended: bool = False  # MODULEPATH may have folders that the list does not show

    @classmethod
    def at_login(cls, listed: ModuleList) -> "ModuleState":
        return cls(listed)._emptied("login")

    @classmethod
    def of_fragment(cls, listed: ModuleList) -> "ModuleState":
        """Return the state before an example that may follow any other loads."""
        return cls(listed, is_extended=listed.is_incomplete and "hierarchy" in listed.settings)

    def merged(self, other: "ModuleState") -> "ModuleState":
        """Return the state of a shell that may be in this state or in the other."""
        is_known, is_extended = self.is_known and other.is_known, self.is_extended or other.is_extended
        return ModuleState(self.listed, self.loaded | other.loaded, is_known, self.chosen & other.chosen, is_extended)

    def inheriting(self, earlier: "ModuleState") -> "ModuleState":
        """Return this state with the modules and folders that an earlier example may have left behind."""
        return self._replace(loaded=self.loaded | earlier.loaded, is_extended=self.is_extended or earlier.is_extended)

    def extended(self) -> "ModuleState":
        return self._replace(is_extended=True)

    def after(self, command: ModuleCommand) -> tuple["ModuleState", list[Failure]]:
        if command.action == "use":
            return self.extended(), []
        if command.action in ("purge", "reset"):
            return self._emptied("sticky" if command.action == "purge" else "login"), []
        state, failures = self, []
        for word in command.unloads:
            state = state._without(word)
        if command.action == "load" and not (command.loads or command.unloads):
            return state._with("<a placeholder>", command)[0], []  # the shell takes that for a redirection
        for word in command.loads:
            state, failure = state._with(word, command)
            failures += [failure] if failure and command.action != "try" else []
        if any(not candidates(self.listed, word) and describes_a_module(self.listed, word) for word in command.loads):
            failures = [each for each in failures if "/" in each.word]  # the others may be words of a sentence
        return state, failures

    def _emptied(self, mark: str) -> "ModuleState":
        """Return the state after `module purge`, which leaves the sticky modules, or after `module reset`."""
        marked = self.listed.marked
        kept = marked["login"] if mark == "login" else frozenset()
        kept |= marked["sticky"] & (self.loaded if self.is_known else marked["sticky"])
        state = ModuleState(self.listed, kept, "saved" not in self.listed.settings, is_extended=self.is_extended)
        return state._adding(self._with_their_loads(self.listed.modules[name] for name in kept), can_extend=False)

    def _has_loaded(self, name: str) -> bool:
        """`prereq` may name a module without its version."""
        others = () if name in self.listed.modules else candidates(self.listed, name)
        return name in self.loaded or any(module.name in self.loaded for module in others)

    def _may_have_loaded(self, name: str) -> bool:
        return self._has_loaded(name) or not (self.is_known or {name, module_family(name)} & self.chosen)

    def _is_within_reach(self, module: Module) -> bool:
        return not module.after or any(all(map(self._may_have_loaded, chain)) for chain in module.after)

    def _without(self, word: str) -> "ModuleState":
        """Environment Modules leaves a module's folders in MODULEPATH when its compiler is unloaded."""
        names = {name for name in self.loaded if word in (name, module_family(name))} - self.listed.marked["sticky"]
        if self.listed.system != "lmod":
            names -= {name for each in self.loaded for chain in self.listed.modules[each].after for name in chain}
        state = self._replace(loaded=self.loaded - names)
        return state._reloaded() if names & self.listed.needed else state

    def _reloaded(self) -> "ModuleState":
        """When a compiler changes, Lmod loads the modules below it again, perhaps in other versions."""
        families = () if self.listed.system == "tcl" else set(map(module_family, self.loaded))
        versions = (self.listed.folders.get(family, []) for family in families)
        below = (module for each in versions if any(module.after for module in each) for module in each)
        return self._adding(self._with_their_loads(below), can_extend=False)

    def _with_one_of(self, modules: Iterable[Module]) -> "ModuleState":
        added = self._with_their_loads(modules)
        opens_a_level = any(module.name in self.listed.needed for module in added)
        return (self._reloaded() if opens_a_level else self)._adding(added)

    def _with_their_loads(self, modules: Iterable[Module]) -> list[Module]:
        found: dict[str, Module] = {}
        waiting = list(modules)
        while waiting:
            module = waiting.pop()
            if module.name not in found:
                found[module.name] = module
                words = filter(None, (module.alias_of, *module.loads))
                waiting += (other for word in words for other in candidates(self.listed, word))
        return list(found.values())

    def _may_extend(self, module: Module) -> bool:
        if "extends" in module.marks:
            return True
        return self.listed.is_incomplete and ("hierarchy" in self.listed.settings or is_compiler_or_mpi(module.name))

    def _adding(self, modules: list[Module], can_extend: bool = True) -> "ModuleState":
        extends = can_extend and any(map(self._may_extend, modules))
        loaded = self.loaded.union(module.name for module in modules)
        return self._replace(loaded=loaded, is_extended=self.is_extended or extends)

    def _with_unknown(self, word: str) -> "ModuleState":
        """Return the state after a load of which only the family may be known, such as `gcc/$VERSION`."""
        if family := known_part(self.listed, word):
            return self._with_one_of(self.listed.folders[family])
        return self._replace(is_known=False, chosen=frozenset())

    def _is_unlisted(self, word: str) -> bool:
        """Return whether a word may name a module that saved output does not show."""
        if "saved" in self.listed.settings and is_dot_file(word):
            return True
        family = self.listed.folders.get(known_part(self.listed, word), ())
        return any("more-versions" in module.marks and word.startswith(f"{module.family}/") for module in family)

    def _with(self, word: str, command: ModuleCommand) -> tuple["ModuleState", Failure | None]:
        found = candidates(self.listed, word)
        if not found and (self._is_unlisted(word) or describes_a_module(self.listed, word)):
            state = self._with_unknown(word)
            may_extend = self.listed.is_incomplete or self.listed.marked["extends"]
            return state.extended() if may_extend and not known_part(self.listed, word) else state, None
        if not found and command.action == "try" and self.listed.system:
            return self, None
        if not found:
            return self._with_unknown(word), None if self.is_extended else Failure(word)
        if reached := [module for module in found if self._is_within_reach(module)]:
            return self._loading(reached, command), None
        newest_first = sorted(found, key=lambda module: natural_order(module.name), reverse=True)
        chains = {
            chain: tuple(name for name in chain if not self._has_loaded(name))
            for module in newest_first
            for chain in sorted(module.after, key=lambda chain: list(map(natural_order, chain)), reverse=True)
        }
        needs = tuple(sorted(chains, key=lambda chain: len(chains[chain])))
        first = (module for name in needs[0] for module in candidates(self.listed, name))
        return self._with_one_of([*first, *found]), None if self.is_extended else Failure(word, needs, chains[needs[0]])

    def _loading(self, modules: list[Module], command: ModuleCommand) -> "ModuleState":
        """Return the state after one of these modules is loaded. The default is known only outside a hierarchy."""
        families = {module.family for module in modules}
        defaults = [module for module in modules if module.is_default]
        is_plain = len(families) == 1 and not any(module.after for module in modules)
        if is_plain and len(defaults) == 1 and not (command.takes_latest or command.loads[-1].endswith("latest")):
            modules = defaults
        state = self._with_unknown("") if any(module.alias_of == UNKNOWN_TARGET for module in modules) else self
        if len(families) == 1 and command.action != "try" and not any(module.alias_of for module in modules):
            if "saved" not in self.listed.settings:
                state = state._replace(chosen=state.chosen | families)
            if self.is_known and (self.listed.system == "lmod" or command.action == "swap"):
                state = state._without(*families)
        return state._with_one_of(modules)
