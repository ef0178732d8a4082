"""A scheduler's command, and the word that begins a directive, must be spelt right."""

import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import is_slip
from pooldocs.check.jobs import Trace
from pooldocs.schedulers import scheduler_of

_LIKE_A_DIRECTIVE = regex(r"^#( SBATCH|[A-Za-z]{5,7}) +--?[A-Za-z]", re.MULTILINE)


def _meant(word: str, commands: list[str]) -> str | None:
    """Return the command for which this word is a typing mistake.

    A word with another first letter or with an extra letter is left alone, since `qbatch` and `sjinfo` are real."""
    if word in commands or not word.replace("_", "").isalpha():
        return None
    close = (name for name in commands if word.startswith((name[0], name[1::-1])) and is_slip(word, name))
    return next((name for name in close if len(word) <= len(name) or set(word) == set(name) or "_" in name), None)


def _misspelt_directives(text: str) -> list[re.Match[str]]:
    """`#xSBATCH` and `# SBATCH` switch a line off on purpose. If every directive is `# SBATCH`, that is a mistake."""
    alike = list(_LIKE_A_DIRECTIVE.finditer(text))
    if len(alike) > 1 and all(found[1] == " SBATCH" for found in alike):
        return alike[:1]
    return [found for found in alike if is_slip(word := found[1].upper(), "SBATCH") and not word.endswith("SBATCH")]


def check(trace: Trace) -> Iterator[Finding]:
    example, commands = trace.example, [*scheduler_of(trace.pool).COMMANDS, *trace.pool.commands]
    for start in trace.starts:
        if start.words and start.words[0] not in trace.files and (meant := _meant(start.words[0], commands)):
            message, fix = f"`{start.program}` is not a command.", f"Did you mean `{meant}`?"
            fix += " If your site has such a command, add it to the pool's `commands`."
            yield Finding(Code.UNKNOWN_COMMAND, start.file, start.line, message, fix, subject=start.program)
    for found in _misspelt_directives(example.text) if "sbatch" in commands else ():
        line = example.line + example.text.count("\n", 0, found.start())
        message = f"sbatch ignores this line, because it begins with `#{found[1]}`."
        yield Finding(Code.IGNORED_COMMAND, example.file, line, message, "Write `#SBATCH`.", subject=found[1])
