"""Python, shell and YAML that runs exactly as it stands must parse, and ShellCheck must not warn about it."""

import ast
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.files import cache_folder
from pooldocs.base.findings import BadInput, Finding
from pooldocs.languages.yaml.tree import parse_tree
from pooldocs.tutorial import Example

# A snippet is one step of many in a shell, so ShellCheck cannot follow its variables, its `cd` or what it sources.
# A loop over the inventory may well run once.
_NOT_FOR_A_STEP = "SC2034,SC2043,SC2154,SC2164,SC1090,SC1091"
_AFTER_START = (
    "`env.launch.start` ends with `exec`, so no later line runs. To go on after Python, write these two lines:\n"
    "{{ env.launch.prepare }}\n{{ env.launch.python_in_job() }} PROGRAM.py"
)


class Complaint(NamedTuple):
    line: int
    is_error: bool
    message: str


def _python(text: str) -> list[Complaint]:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as problem:
        return [Complaint(problem.lineno or 1, True, f"Python: {problem.msg}.")]
    except (RecursionError, MemoryError):
        return [Complaint(1, True, "Python: this is nested too deeply.")]
    return []


def _yaml(text: str) -> list[Complaint]:
    try:
        findings = parse_tree(text, "", several=True)[1]
    except BadInput as problem:
        findings = list(problem.findings)
    return [Complaint(finding.line, True, finding.message) for finding in findings]


def _shellcheck(folder: Path, count: int) -> Iterator[tuple[int, Complaint]]:
    options = ["--norc", "--format=json1", "--severity=warning", "--shell=bash", f"--exclude={_NOT_FOR_A_STEP}"]
    answer = subprocess.run(["shellcheck", *options, *map(str, range(count))], cwd=folder, capture_output=True)
    for note in json.loads(answer.stdout)["comments"]:
        # ShellCheck reports some code as an error that bash runs without complaint.
        is_error = note["level"] == "error" and any(_bash_complaints(folder, int(note["file"])))
        yield int(note["file"]), Complaint(note["line"], is_error, f"SC{note['code']}: {note['message']}")


def _bash_complaints(folder: Path, index: int) -> Iterator[Complaint]:
    command = ["bash", "-n", "-O", "extglob", str(index)]
    answer = subprocess.run(command, cwd=folder, capture_output=True, text=True, env={})
    if answer.stderr:  # bash only warns about a here-document without an end, so its status is no guide
        _, place, message = answer.stderr.splitlines()[0].split(": ", 2)
        yield Complaint(int(place.split()[-1]), True, f"bash: {message}.")


def _bash(folder: Path, count: int) -> Iterator[tuple[int, Complaint]]:
    return ((index, complaint) for index in range(count) for complaint in _bash_complaints(folder, index))


def _shell(texts: Collection[str]) -> dict[str, list[Complaint]]:
    """Check all scripts in one run, since ShellCheck is slow to start. The cache folder lists those that passed."""
    program = shutil.which("shellcheck")
    judge = (program, Path(program).stat().st_mtime, _NOT_FOR_A_STEP) if program else "bash"
    clean = cache_folder() / "clean-shell"
    marks = {text: clean / hashlib.sha256(repr((judge, text)).encode()).hexdigest() for text in texts}
    unseen = [text for text, mark in marks.items() if not os.access(mark, os.F_OK)]
    complaints: dict[str, list[Complaint]] = {}
    if not unseen:
        return complaints
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(unseen):
            Path(folder, str(index)).write_text(text, encoding="utf-8")
        for index, complaint in (_shellcheck if program else _bash)(Path(folder), len(unseen)):
            complaints.setdefault(unseen[index], []).append(complaint)
    with suppress(OSError):
        clean.mkdir(parents=True, exist_ok=True)
        for text in unseen:
            if text not in complaints:
                marks[text].touch()
    return complaints


def _findings(example: Example, complaints: list[Complaint]) -> Iterator[Finding]:
    """After a syntax error, a parser's further complaints have the same cause."""
    if first := next((complaint for complaint in complaints if complaint.is_error), None):
        line = "".join(example.text.splitlines()[first.line - 1 : first.line])
        shown = f"As rendered, the line is: {line.strip()[:200]}"
        yield Finding(Code.SYNTAX, example.file, example.source_line(first.line), first.message, shown)
        return
    for complaint in complaints:
        fix = _AFTER_START if complaint.message.startswith("SC2093:") and example.file.endswith(".j2") else ""
        yield Finding(Code.SHELLCHECK, example.file, example.source_line(complaint.line), complaint.message, fix)


def check(examples: Sequence[Example], cache: Cache) -> Iterator[Finding]:
    for example in examples:
        if parser := {"python": _python, "yaml": _yaml, "cwl": _yaml}.get(example.language):
            yield from _findings(example, cache.call(parser, example.text))
    scripts = [example for example in examples if example.language == "shell"]
    if shutil.which("shellcheck") or shutil.which("bash"):
        complaints = cache.call(_shell, frozenset(script.text for script in scripts))
        for script in scripts:
            yield from _findings(script, complaints.get(script.text, []))
    elif scripts:
        message = "Shell snippets are not checked: neither ShellCheck nor bash is installed."
        yield Finding(Code.NOT_CHECKED, scripts[0].file, 1, message, "Install ShellCheck.")
