"""Escapes the values that are written into shell text."""

import shlex
from collections.abc import Iterator, Sequence
from functools import cache, partial

from pooldocs.languages.shell.paths import in_double_quotes, inside_quotes
from pooldocs.languages.shell.scanner import Quoting, Script
from pooldocs.languages.values import PLAIN, Escape, ShellPath, in_comment, only, plain

_ESCAPES: dict[Quoting, Escape] = {
    Quoting.BARE: shlex.quote,
    Quoting.SINGLE_QUOTED: lambda value: value.replace("'", "'\\''"),
    Quoting.DOUBLE_QUOTED: in_double_quotes,
    Quoting.COMMENT: in_comment,
    Quoting.DOCUMENT: only(r"[^$`\\\n\r]*"),
    Quoting.OTHER: plain,
}
_FOR_PATHS: dict[Quoting, Escape] = _ESCAPES | {
    Quoting.BARE: lambda path: f'"{inside_quotes(path)}"',  # A bare `~` would not be expanded in `--to=~`.
    Quoting.DOUBLE_QUOTED: inside_quotes,
}


def escapes(text: str, offsets: Sequence[int]) -> Iterator[Escape]:
    """Yield the escape for each offset. The text is scanned only if some value is more than a plain word."""
    script = cache(partial(Script, text))
    interpreter_line = text.partition("\n")[0] if text.startswith("#!") else ""

    def escape(offset: int, value: str) -> str:
        if PLAIN.fullmatch(value) or offset < len(interpreter_line) or text.endswith("$", 0, offset):
            return plain(value)
        return (_FOR_PATHS if isinstance(value, ShellPath) else _ESCAPES)[script().quoting_at(offset)](value)

    return (partial(escape, offset) for offset in offsets)
