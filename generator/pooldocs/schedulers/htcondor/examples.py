"""The submit files in a plain page's code, where a value may be a placeholder and most lines may be missing."""

import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.languages.placeholders import is_placeholder, with_unknowns
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers.htcondor.matching import match
from pooldocs.schedulers.htcondor.submit_file import nearest_command
from pooldocs.schedulers.protocol import Match

_UNKNOWN = "$(X)"
_ASSIGNMENT = regex(r"\s*([+\w.]+)\s*=(.*)")
_STATEMENT = regex(r"\s*(?:[+\w.]+\s*@?=|(?:queue|if|elif|else|endif|include)\b|[)@#]|$)", re.IGNORECASE)
_QUEUE = regex(r"^[ \t]*queue\b", re.IGNORECASE | re.MULTILINE)
_REMARK = regex(r"\s#.*|(?<=[\w\"])\s+\([a-z]+ [^()]*\)$")
_AMOUNT = regex(r"request_?\w+|gpus_m\w+|cuda_version", re.IGNORECASE)
_ABOUT_CARDS = regex(r"^[ \t]*(?:require_?gpus|gpus_m\w+)\s*=", re.IGNORECASE | re.MULTILINE)
_ASKS_FOR_CARDS = regex(r"^[ \t]*request_?gpus\s*=", re.IGNORECASE | re.MULTILINE)


def _is_open(name: str, value: str) -> bool:
    """Tell whether the reader must supply the value, or a part of it that would not parse."""
    if _AMOUNT.fullmatch(name):
        return _UNKNOWN in value or not re.search(r"\d|\$\(", value) or is_placeholder(value.split()[0])
    is_expression = name.startswith("+") or name.lower().startswith(("my.", "require"))
    is_named = any(map(is_placeholder, re.findall(r'"([\w -]+)[^"]*"', value)))
    return is_expression and (_UNKNOWN in value or is_named)


def _readable_lines(text: str) -> Iterator[str]:
    """Yield one line for each line of the text, without prose and with placeholders as unknown macros."""
    is_continued = False
    for line in with_unknowns(text, _UNKNOWN).split("\n"):
        if assignment := _ASSIGNMENT.fullmatch(line):
            name, value = assignment[1], _REMARK.sub("", assignment[2]).strip()
            yield f"{name} = {_UNKNOWN if value and _is_open(name, value) else value}"
        else:
            yield line if is_continued or _STATEMENT.match(line) else ""
        is_continued = line.rstrip().endswith("\\")


def _is_mistake(finding: Finding, lines: dict[int, str]) -> bool:
    """Excuse an unknown command that resembles no real one. It may be a macro, or the site's own command."""
    assignment = _ASSIGNMENT.match(lines.get(finding.line, ""))
    if finding.code == Code.UNKNOWN_COMMAND:
        return bool(assignment and nearest_command(assignment[1], likeness=0.85))
    return True


def match_example(text: str, file: str, first_line: int, pool: Pool) -> list[Match]:
    lines = list(_readable_lines(text))
    is_whole = bool(_QUEUE.search(text))
    added = [] if is_whole else ["queue"]
    if not is_whole and _ABOUT_CARDS.search(text) and not _ASKS_FOR_CARDS.search(text):
        added.insert(0, "request_gpus = 1")
    matches = match("\n".join([*lines, *added]), file, pool, first_line)
    numbered = dict(enumerate(lines, first_line))
    for found in matches:
        found.line = min(found.line, first_line + text.rstrip().count("\n"))
        found.is_fragment = not is_whole
        found.findings = [finding for finding in found.findings if _is_mistake(finding, numbered)]
        if not is_whole:  # its lines may be meant one at a time
            found.findings = [finding for finding in found.findings if finding.code != Code.REPEATED_COMMAND]
    return matches
