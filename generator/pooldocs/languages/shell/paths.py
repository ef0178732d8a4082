"""Paths that contain a variable or begin with `~`, and so differ from user to user."""

import re
import shlex

from pooldocs.base.regex import regex
from pooldocs.languages.values import backslashed

VARIABLE = regex(r"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})", re.ASCII)


def variables_in(path: str) -> list[str]:
    return [found[1] or found[2] for found in VARIABLE.finditer(path)]


def comparable(path: str) -> str:
    """Normalise a path, so that `~/a/`, `$HOME/a` and `${HOME}//a` are equal."""
    path = VARIABLE.sub(lambda found: f"${{{found[1] or found[2]}}}", re.sub(r"^~(?=/|$)", "$HOME", path))
    return re.sub(r"/(?:\.?/)+", "/", f"{path}/").rstrip("/")


def in_double_quotes(value: str, *, expands: bool = False) -> str:
    """Escape a value for double quotes. This includes `!`, because readers paste into an interactive shell."""
    special = '\\"`' if expands else '\\"`$'
    return backslashed(value, special).replace("!", "\"'!'\"")


def as_word(path: str) -> str:
    """Quote a path as one shell word, in which only `~` and the variables are expanded."""
    if path == "~":
        return path
    if not variables_in(path):
        return "~/" + shlex.quote(path[2:]) if path.startswith("~/") else shlex.quote(path)
    return f'"{inside_quotes(path)}"'


def inside_quotes(path: str) -> str:
    """Escape a path for a place between double quotes, where only `~` and the variables are to be expanded."""
    return in_double_quotes(re.sub("^~", "$HOME", path), expands=True)
