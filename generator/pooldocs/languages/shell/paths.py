"""Paths that name a variable or begin with `~`, and so differ from member to member."""

import re
import shlex

from pooldocs.languages.values import backslashed

VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})", re.ASCII)


def variables_in(path: str) -> list[str]:
    return [found[1] or found[2] for found in VARIABLE.finditer(path)]


def comparable(path: str) -> str:
    """The same for `~/a/`, `$HOME/a` and `${HOME}//a`."""
    path = VARIABLE.sub(lambda found: f"${{{found[1] or found[2]}}}", re.sub(r"^~(?=/|$)", "$HOME", path))
    return re.sub(r"/(?:\.?/)+", "/", f"{path}/").rstrip("/")


def in_double_quotes(value: str, *, expands: bool = False) -> str:
    """A reader pastes into an interactive shell, where `!` is live inside double quotes."""
    special = '\\"`' if expands else '\\"`$'
    return backslashed(value, special).replace("!", "\"'!'\"")


def as_word(path: str) -> str:
    """One word of shell text, in which only `~` and the variables are live."""
    if not variables_in(path):
        return "~/" + shlex.quote(path[2:]) if path.startswith("~/") else shlex.quote(path)
    escaped = in_double_quotes(re.sub("^~", "$HOME", path), expands=True)
    return f'"{escaped}"'
