"""The result of running one walk."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed
from pooldocs.run.script_errors import line_in_a_script
from pooldocs.tutorial import Run, Save, Scope, Walk
from pooldocs.tutorial.records import Facts, RecordKind
from pooldocs.tutorial.steps import NEXT_BLOCK

_SOMETHING_IS_MISSING = regex(r"No such file|No module named|EnvironmentNameNotFound|Not a conda environment")
_MAKES_AN_ENVIRONMENT = regex(r"pip install|apptainer (?:pull|build)")
_SHOWN_LINES = 40
_SCRIPT_FAILURE = re.compile(r"_script: line (\d{1,6}): ")  # from bash, about the scheduler's copy of a batch script
_TYPED_FAILURE = re.compile(r"^This ended with status \d+: (.+)", re.MULTILINE)  # from terminal.py


@dataclass(frozen=True)
class StepResult:
    action: Save | Run
    status: Literal["passed", "failed", "skipped"]
    output: str = ""


@dataclass(eq=False)
class Result:
    walk: Walk
    kind: RecordKind  # a run on simulated GPUs is a rehearsal, however it was started
    scope: Scope
    folder: str = ""
    scheduler_version: str = ""
    software: list[str] = field(default_factory=list)
    ran_with: str = ""
    outcome: Literal["passed", "failed", "not run"] = "passed"
    problem: str = ""
    finding: Finding | None = None
    steps: list[StepResult] = field(default_factory=list)
    facts: Facts = field(default_factory=Facts)
    seconds: float = 0
    had_turn: bool = False  # its steps were begun
    shown_folder: str = "~"  # what published output says in place of `folder`

    def mark_not_run(self, why: str) -> None:
        self.outcome, self.problem = "not run", why
        self.finding = Finding(Code.NOT_RUN, self.walk.page, 1, f"The test for {self.walk.name} was not run: {why}.")

    def fail(self, step: StepResult, why: str, host: str, failed_command: str = "") -> None:
        action = step.action
        what = "this block" if action.snippet.page_lines else action.snippet.path
        self.outcome, self.problem = "failed", f"{what} failed: {why}."
        lines = step.output.splitlines() or ["(none)"]
        if len(lines) > _SHOWN_LINES:
            lines[10:-30] = [f"[{len(lines) - _SHOWN_LINES:,} lines left out]"]
        typed = [line for line in action.text.splitlines() if line.strip() and NEXT_BLOCK not in line]
        command = typed if isinstance(action, Run) else [f"(save {action.snippet.name})"]
        details = [f"Command, on {host}:", *_indented(command), "Output:", *_indented(lines)]
        details += self._advice_on_environments(step.output)
        message = f"For {self.walk.name}, {self.problem}"
        in_job_file = _SCRIPT_FAILURE.search(step.output) if self.walk.inputs else None
        in_script = line_in_a_script(step.output, self.walk) if self.walk.is_plain else None
        line = in_script or (int(in_job_file[1]) if in_job_file else _line_of(action, failed_command, step.output))
        self.finding = Finding(Code.STEP_FAILED, action.file, line, message, "\n".join(details))

    def _advice_on_environments(self, output: str) -> list[str]:
        """Say how to get a personal environment, if its absence may be why a step has failed."""
        names = listed(env for env in self.walk.environments if env.launch.own)
        if not (names and _SOMETHING_IS_MISSING.search(output)):
            return []
        if self.kind == "live":
            return [f"A live run does not make the environment {names}. If this account lacks it, make it once."]
        if _MAKES_AN_ENVIRONMENT.search(self.walk.text):
            return []
        return [
            f"Each user makes their own environment {names}, and a rehearsal starts without it.",
            'In a template, put {% include "gpu/making.md" %} before this step.',
        ]

    def redact(self, redactor: Callable[[str], str]) -> None:
        """Remove private names.

        Records, JUnit files, annotations and terminal output are all made from these fields."""
        self.steps = [replace(step, output=redactor(step.output)) for step in self.steps]
        self.problem = redactor(self.problem)
        if finding := self.finding:
            self.finding = replace(finding, message=redactor(finding.message), fix=redactor(finding.fix))

    def fail_with(self, finding: Finding) -> None:
        self.outcome, self.problem, self.finding = "failed", finding.message, finding


def _line_of(action: Save | Run, failed_command: str, output: str) -> int:
    """Return the line of the page to blame: that of the command which failed, where the page itself holds the code."""
    lines = [pair for each in action.snippets for pair in zip(each.page_lines, each.text.split("\n"), strict=False)]
    typed = _TYPED_FAILURE.search(output)
    is_in_a_terminal = isinstance(action, Run) and action.typed  # bash then names our wrapper
    words = (typed[1] if typed else "" if is_in_a_terminal else failed_command).split()
    for start in filter(None, (words, words[:1])):
        if found := [number for number, text in lines if " ".join(start) in " ".join(text.split())]:
            return found[0]
    return action.line


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line[:500]}" for line in lines]
