"""Reads a submit file as condor_submit would, keeping its lines.

`htcondor2.Submit` is no help here: it validates nothing, loses the lines, and obeys `include`.
"""

import difflib
import math
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers.protocol import Match, Size

UNKNOWN = "pooldocs_unknown_"  # stands for a macro that gets its value only when the job is submitted
MAX_VALUE = 100_000

_ASSIGNMENT = regex(r"([+\w.]+)\s*(@?)=\s*(.*)", re.ASCII)
_QUEUE = regex(r"queue(?:\s+(?!\s*=)(.*))?", re.IGNORECASE)
_DOLLAR = regex(r"\$\(DOLLAR\)", re.IGNORECASE)  # is replaced last, so that it begins no macro
_MACRO = regex(r"\$\$?(\w*)\((?!DOLLAR\))([^():]*)(?::((?:\$\(DOLLAR\)|[^()])*+))?\)", re.IGNORECASE)
_SIZE = regex(r"(\d{1,15}(?:\.\d{0,9})?)\s*(?:([kmgt])b?)?", re.IGNORECASE | re.ASCII)
_MIB = {"k": 1 / 1024, "m": 1, "g": 1024, "t": 1024**2}
_PROMPT = regex(r"(\S{0,80}|\[[^]]{0,80}\])[$#>] +cat .*")


class SubmitCommand(NamedTuple):
    value: str
    line: int


class Submission(NamedTuple):
    """The commands in force at one `queue` statement, by name in lower case without underscores."""

    commands: dict[str, SubmitCommand]
    line: int
    jobs: int

    def get(self, name: str) -> SubmitCommand | None:
        command = self.commands.get(_plain(name)) or self.commands.get("my." + _plain(name))
        return command if command and command.value else None


@cache
def _known() -> dict[str, str]:
    return {_plain(name): name for name in Path(__file__).with_name("commands.txt").read_text().split()}


def _plain(name: str) -> str:
    """Return one spelling of a command's name, since `request_gpus` and `RequestGpus` are the same command."""
    return name.lower().replace("_", "").replace("+", "my.")


def assignment_in(line: str) -> tuple[str, str]:
    """Return the command that a line sets, in one spelling, and its value. Both are empty for any other line."""
    found = _ASSIGNMENT.fullmatch(line.strip())
    return (_plain(found[1]).removeprefix("my."), found[3]) if found else ("", "")


def mib_in(value: str, unit: str) -> int | None:
    """Return a size such as `2GB` in MiB, or None for an expression. A bare number has this `unit`."""
    size = _SIZE.fullmatch(value)
    return math.ceil(float(size[1]) * _MIB[(size[2] or unit).lower()]) if size else None


def nearest_command(name: str, likeness: float = 0.8) -> str | None:
    return next(iter(difflib.get_close_matches(name.lower()[:100], _known().values(), n=1, cutoff=likeness)), None)


def has_request(text: str) -> bool:
    commands = r"^[ \t]*(executable|universe|shell|request_?gpus|\w+_image)[ \t]*="
    return not text.startswith("#!") and all(
        re.search(pattern, text, re.IGNORECASE | re.MULTILINE) for pattern in (commands, r"^[ \t]*queue\b")
    )


def size_of(match: Match, pool: Pool) -> Size:
    if not isinstance(submission := match.request, Submission):
        return Size(is_certain=False)
    commands = map(submission.get, ("machine_count", "request_cpus", "request_gpus"))
    values = [command.value if command else default for command, default in zip(commands, "110", strict=True)]
    if not all(value.isdecimal() for value in values):
        return Size(is_certain=False)
    nodes, cpus, gpus = map(int, values)
    return Size(nodes, nodes * cpus, nodes * gpus)


def shell_opened_at(text: str) -> int | None:
    found = re.search(r"(?m)^[^#\n]*\bcondor_submit\b(?:.|\\\n)* -i(?:nteractive)?(?![\w-])", text)
    return text.count("\n", 0, found.start()) + 1 if found else None


def _statements(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    parts: list[str] = []
    first = 0
    for number, line in enumerate([*map(str.strip, text.split("\n")), ""], first_line):
        if line.startswith("#") or (number == 1 and _PROMPT.fullmatch(line)):
            continue
        first = first if parts else number
        parts.append(line.removesuffix("\\"))
        if not line.endswith("\\"):
            if statement := "".join(parts).strip():
                yield first, statement
            parts = []


class _Reader:
    def __init__(self, text: str, file: str, first_line: int) -> None:
        self.file, self.first_line = file, first_line
        self.statements = _statements(text, first_line)
        self.macros = {_plain(name) for name in re.findall(r"(?:\$\w*\(|\bdefined\s+)([\w.]+)", text)}
        self.raw: dict[str, SubmitCommand] = {}
        self.unqueued: dict[str, int] = {}
        self.conditions = 0
        self.submissions: list[Submission] = []
        self.findings: list[Finding] = []

    def report(self, code: Code, line: int, kind: str, subject: str, message: str, fix: str = "") -> None:
        self.findings.append(Finding(code, self.file, line, message, fix, subject=subject, kind=kind))

    def read(self) -> None:
        for line, statement in self.statements:
            word = re.split(r"[\s:]", statement)[0].lower()
            if queue := _QUEUE.fullmatch(statement):
                self.queue(queue[1] or "", line)
            elif found := _ASSIGNMENT.fullmatch(statement):
                self.assign(found[1], " ".join(self.until("@" + found[3])) if found[2] else found[3], line)
            elif word in ("if", "endif"):
                self.conditions += 1 if word == "if" else -1
            elif word in ("include", "use"):
                self.report(Code.NOT_CHECKED, line, "include", word, f"What `{word}` adds is not checked.")
            elif word not in ("else", "elif", "error", "warning"):
                message = f"condor_submit cannot read `{statement[:60]}`."
                fix = "Write `name = value`, or put `#` before a comment."
                self.report(Code.BAD_REQUEST, line, "stray-text", statement[:60], message, fix)
        if not self.submissions:
            message = "This file has no `queue` statement, so it submits nothing."
            fix = "End it with a line `queue`."
            self.report(Code.BAD_REQUEST, self.first_line, "no-queue", "", message, fix)
        elif self.unqueued:
            message = "Commands after the last `queue` have no effect."
            line = min(self.unqueued.values())
            self.report(Code.IGNORED_COMMAND, line, "after-queue", "", message, "Move them above it.")

    def until(self, end: str) -> list[str]:
        lines = []
        for _, statement in self.statements:
            if statement.startswith(end):
                break
            lines.append(statement)
        return lines

    def assign(self, name: str, value: str, line: int) -> None:
        key = _plain(name)
        # `x = $(x) && more` extends the earlier value.
        earlier = self.raw[key].value if key in self.raw else ""

        def own_value(macro: re.Match[str]) -> str:
            return (earlier or macro[3] or "") if _plain(macro[2]) == key and not macro[1] else macro[0]

        extended = _MACRO.sub(own_value, value)
        if (
            key in ("requirements", "requiregpus")
            and key in self.unqueued
            and extended == value
            and not self.conditions
        ):
            message = f"This `{name}` silently replaces the one on line {self.unqueued[key]}."
            self.report(Code.REPEATED_COMMAND, line, "", name, message, "Join the two with `&&`.")
        elif not (key in _known() or key in self.macros or key.startswith("my.")):
            self.unknown(name, line)
        self.raw[key] = SubmitCommand(UNKNOWN + "if" if self.conditions else extended[: MAX_VALUE + 1], line)
        self.unqueued[key] = line

    def unknown(self, name: str, line: int) -> None:
        close = nearest_command(name)
        if name.lower().startswith("request_") and not close:
            message = f"`{name}` asks for a resource that is not checked."
            self.report(Code.NOT_CHECKED, line, "other-resource", name, message)
        else:
            fix = f"Did you mean `{close}`?" if close else "Remove it, or write `+Name = value` for an attribute."
            self.report(Code.UNKNOWN_COMMAND, line, "", name, f"`{name}` is not a submit command.", fix)

    def queue(self, arguments: str, line: int) -> None:
        items = self.until(")") if arguments.count("(") > arguments.count(")") else []
        count, loop = re.match(r"[0-9]{1,9}\b", arguments), re.search(r"(?i)\b(in|from|matching)\b(.*)", arguments)
        if loop and loop[1].lower() == "in":
            items = re.findall(r"[^\s,()]+", " ".join([loop[2], *items]))
        variables = {_plain(name) for name in re.findall(r"\w+", arguments[: loop.start()])} if loop else set()
        commands = {key: self.expand(command, variables) for key, command in self.raw.items()}
        self.submissions.append(Submission(commands, line, int(count[0] if count else 1) * max(len(items), 1)))
        self.unqueued = {}

    def expand(self, command: SubmitCommand, variables: set[str]) -> SubmitCommand:
        def value_of(macro: re.Match[str]) -> str:
            function, key, default = macro[1], _plain(macro[2]), macro[3]
            if not function and key not in variables and (key in self.raw or default is not None):
                return self.raw[key].value if key in self.raw else default
            return UNKNOWN + re.sub(r"\W", "_", macro[2], flags=re.ASCII)

        value = command.value
        for _ in range(20):
            value, found = _MACRO.subn(value_of, value, count=200)
            if len(value) > MAX_VALUE:
                break
            if not found:
                return SubmitCommand(_DOLLAR.sub("$", value).strip(), command.line)
        kind, message = "circular-macro", "This value refers to itself."
        if len(value) > MAX_VALUE:
            kind, message = "long-value", f"This value has more than the limit of {MAX_VALUE:,} characters."
        self.report(Code.LIMIT, command.line, kind, "", message, "Check its macros.")
        return SubmitCommand("", command.line)


def read_submit_file(text: str, file: str, first_line: int = 1) -> tuple[list[Submission], list[Finding]]:
    reader = _Reader(text, file, first_line)
    reader.read()
    return reader.submissions, reader.findings
