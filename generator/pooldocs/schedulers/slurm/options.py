"""Reads the options of `sbatch`, `srun` and `salloc` as they do. options.csv follows their manual pages of 26.05."""

import csv
import difflib
import re
from collections import deque
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.wording import listed
from pooldocs.languages.shell.commands import Command
from pooldocs.languages.shell.scanner import Word

MAX_FINDINGS = 20  # in one request

_ALIASES = {"tasks-per-node": "ntasks-per-node", "cluster": "clusters", "pack-group": "het-group"}
_COMMON = ("partition", "gres", "time", "nodes", "ntasks", "account", "constraint", "output", "array", "cpus-per-task")
_GUESSES = {
    "memory": "mem",
    "walltime": "time",
    "timelimit": "time",
    "time-limit": "time",
    "queue": "partition",
    "ngpus": "gpus",
    "num-gpus": "gpus",
    "ncpus": "cpus-per-task",
    "name": "job-name",
    "mem-per-core": "mem-per-cpu",
    "mem-per-node": "mem",
    "cores-per-task": "cpus-per-task",
    "gpu": "gres",
    "workdir": "chdir",
}


class _Option(NamedTuple):
    name: str
    value: str  # required, optional or none


@cache
def _known(program: str) -> dict[str, _Option]:
    """Return the program's options by each spelling, such as `--time` and `-t`."""
    rows = csv.DictReader(Path(__file__).with_name("options.csv").read_text().splitlines())
    return {
        spelling: _Option(_ALIASES.get(row["name"], row["name"]), row["value"])
        for row in rows
        if program in row["programs"].split()
        for spelling in (f"--{row['name']}", f"-{row['letter']}")
        if spelling != "-"
    }


@cache
def options_of(program: str) -> frozenset[str]:
    """Return the long names of the options of `sbatch`, `srun` or `salloc`."""
    return frozenset(option.name for option in _known(program).values())


def _resembled(name: str, program: str) -> str | None:
    """Return the common option that this name seems to be a guess at, as `--memory` and `--walltime` are."""
    word = name.removeprefix("--").lower().replace("_", "-").partition(":")[0]
    if word in _GUESSES:
        return f"--{_GUESSES[word]}"
    close = difflib.get_close_matches(word[:100], _COMMON, n=1, cutoff=0.75)
    return f"--{close[0]}" if close and f"--{close[0]}" in _known(program) else None


def shown(text: str) -> str:
    return f"`{text[:60]}`"


def _may_follow_from(finding: Finding, long: str) -> bool:
    """Tell whether a finding can come from writing this option with one hyphen."""
    if finding.kind == "unknown-option":
        return len(finding.subject) == 1 and finding.subject in long
    misread = {option.name for program in ("srun", "sbatch") if (option := _known(program).get(long[1:3]))}
    return finding.kind == "stray-text" or finding.subject in misread or finding.subject.startswith(long[3:])


@dataclass
class Submission:
    """What one command, or one script's `#SBATCH` lines, ask for."""

    program: str
    file: str
    line: int
    options: dict[str, Word] = field(default_factory=dict)  # by long name; the last one counts
    files: dict[str, int] = field(default_factory=dict)
    commands: list[Command] = field(default_factory=list)  # what the job runs
    steps: list["Submission"] = field(default_factory=list)  # the `srun` commands among those
    partial: bool = False  # the rest is in a batch script that we do not see
    findings: list[Finding] = field(default_factory=list)
    is_example: bool = False  # in a plain page. Its reader may own a partition, and adds what the request lacks.
    is_fragment: bool = False  # an example that is no whole script
    with_one_hyphen: dict[int, str] = field(default_factory=dict)  # long options that lack a hyphen, by their lines

    @property
    def is_whole(self) -> bool:
        """Tell whether an option that the request lacks is really missing, and not just left out of an example."""
        says_where = any(name in ("partition", "gres") or name.startswith("gpus") for name in self.options)
        return not self.partial and (not self.is_fragment or (self.program != "sbatch" and says_where))

    def report(self, code: Code, line: int, kind: str, subject: str, message: str, fix: str = "") -> None:
        self.findings.append(Finding(code, self.file, line, message, fix, subject=subject, kind=kind))

    def refuse(self, line: int, kind: str, subject: str, message: str, fix: str = "") -> None:
        self.report(Code.BAD_REQUEST, line, kind, subject, message, fix)

    def refuse_form(self, line: int, kind: str, subject: str, message: str, fix: str) -> None:
        """Report a mistake that counts only in a whole request, and not in a fragment."""
        if not self.is_fragment:
            self.refuse(line, kind, subject, message, fix)

    def doubt(self, line: int, kind: str, subject: str, message: str) -> None:
        self.report(Code.NOT_CHECKED, line, kind, subject, message)

    def with_missing_hyphens(self, findings: list[Finding]) -> list[Finding]:
        """Slurm reads `-time=5` as `-t ime=5`. Name that cause in the error at such a line, or else report it."""
        for line, long in self.with_one_hyphen.items():
            fix = f"Did you mean `{long}`? It needs two hyphens."
            if caused := [each for each in findings if each.line == line and _may_follow_from(each, long)]:
                findings = [replace(each, fix=fix) if each in caused else each for each in findings]
            else:
                message = f"{self.program} reads `{long[1:]}` as the option `{long[1:3]}` and what follows it."
                findings = [*findings, Finding(Code.UNKNOWN_COMMAND, self.file, line, message, fix, subject=long[2:])]
        return findings

    def read(self, words: list[Word]) -> list[Word]:
        """Take the leading options, and return the words after them."""
        rest = deque(words)
        while rest and rest[0].text.startswith("-") and rest[0].text != "-":
            word = rest.popleft()
            if word.text == "--":
                break
            if len(self.findings) >= MAX_FINDINGS:
                message = f"After {MAX_FINDINGS} findings, the rest of this request is not read."
                self.refuse(word.line, "too-many-findings", "", message)
                return []
            if not word.known and re.match(r"-\$|--[^=]*\$", word.text):
                message = "This option is not checked: its name is known only when it runs."
                self.doubt(word.line, "variable-option", "", message)
            elif word.text.startswith("--"):
                self._long(word, rest)
            else:
                self._letters(word, rest)
        return list(rest)

    def _long(self, word: Word, rest: deque[Word]) -> None:
        known, (name, equals, value) = _known(self.program), word.text.partition("=")
        meant = [name] if name in known else [other for other in known if other.startswith(name)]
        if len(meant) > 1:
            likely = [each for each in (name[1:], f"{name}-{value.partition('=')[0]}") if each in known]
            fix = f"Write {listed(map(shown, likely or meant), 'or')}."
            self.refuse(word.line, "ambiguous-option", name[2:], f"{shown(name)} is ambiguous.", fix)
        elif not meant:
            self._unknown(name, word.line)
        elif equals and known[meant[0]].value == "none":
            fix = f"Remove {shown(equals + value)}."
            self.refuse(word.line, "unexpected-value", name[2:], f"{shown(name)} takes no value.", fix)
        else:
            self._set(known[meant[0]], replace(word, text=value) if equals else None, word.line, rest)

    def _letters(self, word: Word, rest: deque[Word]) -> None:
        long = f"-{word.text.partition('=')[0]}"
        if long in _known(self.program):
            self.with_one_hyphen[word.line] = long
        for position, letter in enumerate(word.text[1:], 2):
            if not (option := _known(self.program).get(f"-{letter}")):
                fix = f"See `{self.program} --help`."
                message = f"{self.program} has no option {shown('-' + letter)}."
                return self.refuse(word.line, "unknown-option", letter, message, fix)
            attached = word.text[position:] if option.value != "none" else ""
            self._set(option, replace(word, text=attached) if attached else None, word.line, rest)
            if option.value != "none":
                break
        return None

    def _unknown(self, name: str, line: int) -> None:
        fault = line, "unknown-option", name[2:], f"{self.program} has no option {shown(name)}."
        if name in _known("srun"):
            self.refuse(*fault, "Give it to `srun`, inside the job.")
        elif close := difflib.get_close_matches(name.lower()[:100], _known(self.program), n=1, cutoff=0.85):
            self.refuse(*fault, f"Did you mean `--{_GUESSES.get(name[2:], close[0][2:])}`?")
        elif resembled := _resembled(name, self.program):
            self.report(Code.UNKNOWN_COMMAND, *fault, f"Did you mean `{resembled}`?")
        elif not self.is_example:  # a site's own docs show the options of its plugins
            self.report(Code.UNKNOWN_COMMAND, *fault, "Remove it, unless a plugin of your cluster adds it.")

    def _set(self, option: _Option, value: Word | None, line: int, rest: deque[Word]) -> None:
        if value is None and option.value == "required":
            is_next_option = self.is_example and rest and rest[0].line != line and rest[0].text.startswith("-")
            if not rest or is_next_option:
                message, fix = f"`--{option.name}` needs a value.", f"Write `--{option.name}=VALUE`."
                return self.refuse_form(line, "missing-value", option.name, message, fix)
            value = rest.popleft()
        value = replace(value or Word("", line), line=line)
        earlier = self.options.get(option.name)
        differs = earlier and earlier.text.rstrip(",") != value.text  # a manual lists `--partition=NAME, -p NAME`
        if earlier and differs and option.name in ("partition", "gres", "exclude", "nodelist", "constraint"):
            message = f"This `--{option.name}` silently replaces the one on line {earlier.line}."
            fix = f"Remove one, or join the values with {'`&` or `|`' if option.name == 'constraint' else 'a comma'}."
            self.report(Code.REPEATED_COMMAND, line, "", option.name, message, fix)
        self.options[option.name] = value
        return None
