"""Finds the errors after which a script goes on, so that it can end with status 0 although it has not worked."""

import posixpath
import re
from collections.abc import Iterator

from pooldocs.tutorial import Run, Walk

WORDS = (
    "not found",
    "No such file",
    "Permission denied",
    "are unknown",
    "Unable to locate",
    "module [options]",
    "Traceback (most",
    "srun: error",
)
"""Each such error holds one of these in its first line, so a long file can be narrowed with grep first."""

_FORMS = (  # In each, the group is the command, file or module that the error is about.
    r"^\S+: (?:line )?\d+: (\S+): (?:(?:command )?not found|Permission denied)\r?$",
    r"^(?!rm)\S+(?: \(child\))?: (?!\d+:)([^\s']+): (?:[Cc]annot open: )?No such file or directory",
    r"^(?!rm)\S+: .*?['\u2018 ]([^\s'\u2018\u2019]+)['\u2019]?: (?:\[Errno 2\] )?No such file or directory",
    r"^.*(?:module\(s\) are unknown:|Unable to locate a modulefile for)\s+[\"']([^\s\"']+).*",
    r"^(?:Usage: )?(module) \[options\] .*",
    r"^sbatch: error: invalid partition specified: (\S+)",
    r"^Traceback \(most recent call last\):\s+File \"([^\"]+)\", line \d+, in <module>",
    r"^(srun): error: \S+: tasks? [\d,-]+: Exited with exit code \d+",
)
_ERROR = re.compile("|".join(_FORMS), re.MULTILINE)
_INLINE_PYTHON = re.compile(r"\b(python[\d.]*)(?: +-[a-z])*? +(?:-c\b|- |<<)")  # Its program has no file name.


def _as_word(name: str) -> str:
    return rf"(?<![\w.-]){re.escape(name)}(?![\w.-])"


def _is_needed(name: str, walk: Walk) -> bool:
    """Tell whether the page names this command, file or module, and has no plan for its failure.

    A name that the page lacks comes from elsewhere, such as the user's login files."""
    word = _as_word(name)
    is_optional = re.search(rf"{word}.*(?:\|\||help\b)|\b(?:if|elif|while|until) [^;\n]*{word}", walk.text)
    is_expected = any(
        marker in text for step in walk.actions if isinstance(step, Run) for text in step.expect for marker in WORDS
    )
    return bool(re.search(word, walk.text)) and not is_optional and not is_expected


def _errors(output: str, walk: Walk) -> Iterator[tuple[str, str]]:
    """Yield each message that is about something of the page, with the name of that thing."""
    for found in _ERROR.finditer(output):
        whole = next(filter(None, found.groups()))
        if whole in ("<string>", "<stdin>") and (inline := _INLINE_PYTHON.search(walk.text)):
            whole = inline[1]
        if name := next(
            (each for each in (whole, posixpath.basename(whole.rstrip("/"))) if each and _is_needed(each, walk)), None
        ):
            yield " ".join(found[0].split()), name


def overlooked_error(output: str, walk: Walk) -> str:
    """Return the first message which says that a command, file or module of the page has failed, if there is one."""
    return next((message for message, _ in _errors(output, walk)), "")


def line_in_a_script(output: str, walk: Walk) -> int | None:
    """Return the line of a plain page or job file on which a script names what the output misses."""
    numbered = [
        (number, line)
        for file in walk.input_files
        if file.path == walk.page
        for number, line in enumerate(file.text.split("\n"), 1)
    ]
    for script in (action.snippet for action in walk.actions if not isinstance(action, Run)):
        numbered += zip(script.page_lines, script.text.split("\n"), strict=False)
    code = [(number, line) for number, line in numbered if not re.match(r"\s*#(?!SBATCH)", line)]
    names = (_as_word(name) for _, name in _errors(output, walk))
    return next((number for name in names for number, line in code if re.search(name, line)), None)
