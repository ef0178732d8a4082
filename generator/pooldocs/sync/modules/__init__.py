"""Compares a pool's module list with what the module system shows, and writes the list."""

import itertools
from dataclasses import replace
from pathlib import Path

from pooldocs.base.codes import Code
from pooldocs.base.files import read_text
from pooldocs.base.findings import BadInput, Finding, NoAnswer
from pooldocs.base.wording import counted, listed
from pooldocs.pool.inventory import Pool
from pooldocs.pool.inventory.loader import MAX_MODULE_LIST
from pooldocs.pool.modules import Module, ModuleList, parse_module_list
from pooldocs.pool.modules.listing import MAX_MODULES, natural_order
from pooldocs.sync.differences import Comparison, Difference, ListChange
from pooldocs.sync.draft import Draft
from pooldocs.sync.modules import live
from pooldocs.sync.modules.saved import ModulesSeen

__all__ = ["MODULE_SECONDS", "ModulesSeen", "compare_modules", "compare_own_modules"]

MODULE_SECONDS = 600  # Lmod runs every modulefile, which takes minutes on a large cluster


def _new_name(folder: Path, pool: Pool) -> str:
    """Return a name for the list that no other file has."""
    names = (f"{pool}-modules{f'-{number}' if number > 1 else ''}.txt" for number in itertools.count(1))
    return next(name for name in names if not (folder / name).exists())


def _stored(path: Path, name: str, source: str) -> ModuleList | None:
    """Return the list as it is. The file may also hold the very output from which the list is to be made."""
    if not path.exists() or path.resolve() == Path(source).resolve():
        return None
    return parse_module_list(read_text(path, name, MAX_MODULE_LIST), name) or None


def _with_what_it_cannot_show(saved: ModuleList, old: ModuleList) -> ModuleList:
    """Complete a list from saved output with the modules and details that only the old list can have.

    Saved output has no hidden modules and few details, and `module avail` has only the levels that are open."""
    is_flat = not old.needed and "hierarchy" not in saved.settings

    def cannot_show(module: Module) -> bool:
        is_cut = any("more-versions" in each.marks for each in saved.folders.get(module.family, ()))
        is_below = saved.is_incomplete and not is_flat and bool(module.after or not old.needed)
        return module.is_hidden or bool(module.alias_of) or is_cut or (is_below and not old.is_incomplete)

    def with_old_details(module: Module) -> Module:
        earlier = old.modules.get(module.name, module)
        shows_default = any(each.is_default for each in saved.folders.get(module.family, ()))
        marks = earlier.marks - {"more-versions", "default" if shows_default else ""} | module.marks
        return earlier._replace(marks=marks, after=earlier.after or module.after)

    modules = [*filter(cannot_show, old), *map(with_old_details, saved)]
    stays_whole = not old.is_incomplete and not (saved.is_incomplete and is_flat)
    settings = old.settings if stays_whole else saved.settings | (old.settings - {"incomplete", "hierarchy"})
    has_new = saved.modules.keys() - old.modules
    return ModuleList.of(modules, saved.system or old.system, settings | {"saved"} if has_new else settings)


def _differences(old: ModuleList, new: ModuleList) -> list[str]:
    """Compare two lists of modules.

    A list that was written by hand has no `# system:` line, so only its names count."""
    changed = {name for name, module in new.modules.items() if old.system and old.modules.get(name, module) != module}
    groups = {"gone": old.modules.keys() - new.modules, "new": new.modules.keys() - old.modules, "changed": changed}
    ordered = {what: sorted(names, key=natural_order) for what, names in groups.items() if names}
    texts = [f"{len(names):,} {what} ({listed(names, most=12)})" for what, names in ordered.items()]
    is_alike = (old.system, old.settings) == (new.system, new.settings)
    return texts or ([] if is_alike or not old.system else ["the `# system:` line of the list has changed"])


def compare_modules(draft: Draft, pool: Pool, seen: ModulesSeen, comparison: Comparison) -> None:
    """Add the differences to the comparison. If no module was seen, the list stays as it is."""
    if seen.private:
        comparison.notes.append(f"Left out as a user's own modules: {listed(seen.private)}.")
    if not seen.modules:
        comparison.notes.append(f"The modules were not compared: {seen.source} shows none of the site's.")
        return
    if len(seen.modules) > MAX_MODULES:
        message = f"This has more than the limit of {MAX_MODULES:,} modules."
        raise BadInput(Finding(Code.LIMIT, seen.source, 1, message, "Check that it is the right output."))
    name = pool.module_list or _new_name(draft.path.parent, pool)
    path = draft.path.parent / name
    old, new = _stored(path, name, seen.source) if pool.module_list else None, seen.modules
    if old and "saved" in new.settings:
        new = _with_what_it_cannot_show(new, old)
    new = replace(new, modules=new.modules | {module.name: module for module in old or () if "keep" in module.marks})
    if old:
        differences = [Difference("modules", text, ()) for text in _differences(old, new)]
    else:
        edits = () if pool.module_list else ((("pools", pool.name, "module_list"), name),)
        differences = [Difference("modules", f"{counted(len(new), 'module')}, in {name}", edits, drift=not edits)]
    comparison.differences += differences
    if new.is_incomplete:
        comparison.notes.append(
            "`module avail` does not show the modules below a compiler that is not loaded, so fewer loads are judged. "
            "For the whole list, run `pooldocs sync --write` on the login host, or save `module -t spider`."
        )
    comparison.modules = ListChange(pool.name, path, old, new, is_changed=bool(differences) or not (old and old.system))


def compare_own_modules(draft: Draft, pool: Pool, comparison: Comparison, write: bool, seconds: float | None) -> None:
    """Compare with this machine's module system. Without `module_list`, it is read only in order to write a list."""
    if not (pool.module_list or write):
        return
    try:
        seen = live.ask(seconds or MODULE_SECONDS)
    except NoAnswer as problem:
        comparison.notes.append(f"The modules were not compared: {problem}.")
        return
    if seen is None and pool.module_list:
        comparison.notes.append("The modules were not compared: this machine has no `module` command.")
    if seen and (seen.modules or seen.private or pool.module_list):
        compare_modules(draft, pool, seen, comparison)
