"""The syntax of rendered Python, shell and YAML."""

import ast
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pooldocs.base.codes import Code
from pooldocs.base.files import cache_folder
from pooldocs.base.findings import BadInput, Finding
from pooldocs.languages.yaml.tree import parse_tree
from pooldocs.tutorial import Snippet

Complaint = tuple[int, bool, str]  # line, whether it is an error, message

# A snippet is one step of many in a shell, so ShellCheck cannot follow its variables, its `cd` or what it sources.
# A loop over the inventory may well run once.
_NOT_FOR_A_STEP = "SC2034,SC2043,SC2154,SC2164,SC1090,SC1091"
_shell_verdicts: dict[str, list[Complaint]] = {}


@lru_cache(maxsize=8192)
def _python(text: str) -> list[Complaint]:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as problem:
        return [(problem.lineno or 1, True, f"Python: {problem.msg}.")]
    except (RecursionError, MemoryError):
        return [(1, True, "Python: this is nested too deeply.")]
    return []


@lru_cache(maxsize=8192)
def _yaml(text: str) -> list[Complaint]:
    try:
        findings = parse_tree(text, "", several=True)[1]
    except BadInput as problem:
        findings = list(problem.findings)
    return [(finding.line, True, finding.message) for finding in findings]


def _shellcheck(folder: Path, count: int) -> Iterator[tuple[int, Complaint]]:
    options = ["--norc", "--format=json1", "--severity=warning", "--shell=bash", f"--exclude={_NOT_FOR_A_STEP}"]
    answer = subprocess.run(["shellcheck", *options, *map(str, range(count))], cwd=folder, capture_output=True)
    for note in json.loads(answer.stdout)["comments"]:
        yield int(note["file"]), (note["line"], note["level"] == "error", f"SC{note['code']}: {note['message']}")


def _bash(folder: Path, count: int) -> Iterator[tuple[int, Complaint]]:
    for index in range(count):
        answer = subprocess.run(["bash", "-n", str(index)], cwd=folder, capture_output=True, text=True, env={})
        if answer.returncode:
            _, place, message = answer.stderr.splitlines()[0].split(": ", 2)
            yield index, (int(place.split()[-1]), True, f"bash: {message}.")


def _check_shell(texts: list[str]) -> None:
    """All at once, since starting ShellCheck costs more than a snippet does. The cache notes which were clean."""
    program = shutil.which("shellcheck")
    judge = (program, Path(program).stat().st_mtime, _NOT_FOR_A_STEP) if program else "bash"
    clean = cache_folder() / "clean-shell"
    marks = {text: clean / hashlib.sha256(repr((judge, text)).encode()).hexdigest() for text in texts}
    _shell_verdicts.update({text: [] for text in texts if os.access(marks[text], os.F_OK)})
    if not (texts := [text for text in texts if text not in _shell_verdicts]):
        return
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(texts):
            Path(folder, str(index)).write_text(text, encoding="utf-8")
        found = list((_shellcheck if program else _bash)(Path(folder), len(texts)))
    _shell_verdicts.update({text: [] for text in texts})
    for index, complaint in found:
        _shell_verdicts[texts[index]].append(complaint)
    with suppress(OSError):
        clean.mkdir(parents=True, exist_ok=True)
        for text in texts:
            if not _shell_verdicts[text]:
                marks[text].touch()


def check_syntax(snippets: Iterable[Snippet]) -> list[Finding]:
    distinct = list(dict.fromkeys(snippets))
    findings = []
    if unseen := [s for s in distinct if s.language == "shell" and s.text not in _shell_verdicts]:
        if shutil.which("shellcheck") or shutil.which("bash"):
            _check_shell(list(dict.fromkeys(snippet.text for snippet in unseen)))
        else:
            message = "Shell snippets are not checked: neither ShellCheck nor bash is installed."
            findings.append(Finding(Code.NOT_CHECKED, unseen[0].path, 1, message, "Install ShellCheck."))
    checkers: dict[str, Callable[[str], list[Complaint]]]
    checkers = {"python": _python, "yaml": _yaml, "cwl": _yaml, "shell": lambda text: _shell_verdicts.get(text, [])}
    for snippet in distinct:
        complaints = checkers[snippet.language](snippet.text) if snippet.language in checkers else []
        # After a syntax error, a parser's further complaints have the same cause.
        for line, is_error, message in [c for c in complaints if c[1]][:1] or complaints:
            place = snippet.path, snippet.source_line(line)
            shown = f"As rendered, the line is: {''.join(snippet.text.splitlines()[line - 1 : line]).strip()[:200]}"
            findings.append(
                Finding(Code.SYNTAX, *place, message, shown) if is_error else Finding(Code.SHELLCHECK, *place, message)
            )
    return findings
