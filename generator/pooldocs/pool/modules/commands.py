"""Reads a `module` or `ml` command, with the subcommands and abbreviations of Lmod and Environment Modules."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pooldocs.base.regex import regex

Action = Literal["load", "try", "unload", "swap", "purge", "reset", "use", "query"]

_SUBCOMMANDS: dict[Action, str] = {
    "load": "load loa lo add ad",
    "try": "try-load try-add try_load try_add tryload tryadd try load-any add-any",
    "unload": "unload unlo rm remove del delete erase",
    "swap": "swap switch sw",
    "purge": "purge pu clear",
    "reset": "reset",
    "use": "use restore r getdefault gd source prepend-path append-path stashpop",  # each may change MODULEPATH
    "query": """aliases apropos av ava avai avail available category config describe disable display help info-loaded
        is-avail is-loaded is-saved is-used isAvail isloaded key keyword ld li list listdefault mcc ov overview path
        paths refresh reload s save savelist saverm saveshow sd search setdefault show sl spider stash tablelist test
        unuse update whatis""",
}
_ACTIONS = {word: action for action, words in _SUBCOMMANDS.items() for word in words.split()}
_OPTIONS_WITH_VALUE = ("--tag", "--style", "--width", "-w", "--spider_timeout", "--localvar")
_OPTION = regex(r"--.*|-[A-Za-z?]?")
_VARIANT = regex(r"[+~].*|\w+=.*")  # a variant in Environment Modules, as in `hdf5 +parallel api=1.8`


class ModuleCommand(NamedTuple):
    action: Action
    unloads: tuple[str, ...] = ()
    loads: tuple[str, ...] = ()
    takes_latest: bool = False


def _arguments(words: Sequence[str]) -> list[str]:
    """Return the words that are no options or variants. `gcc @13` becomes the one word `gcc@13`."""
    arguments: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        if word.startswith("@") and arguments:
            arguments[-1] += word
        elif not (before in _OPTIONS_WITH_VALUE or _OPTION.fullmatch(word) or _VARIANT.fullmatch(word)):
            arguments.append(word)
    return arguments


def module_command(words: Sequence[str]) -> ModuleCommand | None:
    """Return what a command does to the loaded modules, or None if its program is not `module` or `ml`."""
    if not words or words[0] not in ("module", "ml"):
        return None
    first, *names = _arguments(words[1:]) or ["list"]
    action = _ACTIONS.get(first)
    if action is None and words[0] == "ml":
        action, names = "load", [first, *names]
    if first == "restore" and names == ["system"]:
        action = "reset"
    if action == "unload":
        return ModuleCommand(action, unloads=tuple(names))
    if action == "swap":
        return ModuleCommand(action, tuple(names[:-1]), tuple(names[-1:]))
    if action in ("load", "try"):
        unloads = tuple(name[1:] for name in names if name.startswith("-"))
        return ModuleCommand(action, unloads, tuple(name for name in names if name[:1] != "-"), "--latest" in words)
    return ModuleCommand(action or "query")
