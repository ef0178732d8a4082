"""Puts requests to the real scheduler as dry runs, at a limited rate."""

import subprocess
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Literal, NamedTuple

from pooldocs.base.programs import run_program

TIME_LIMIT = 20.0  # seconds, for one answer
TOTAL_TIME_LIMIT = 600.0
PAUSE = 0.2  # between two dry runs

Outcome = Literal["accepted", "refused", "no answer", "incomplete", "not asked"]
"""A request is `incomplete` if it was refused, and the cause may be something that its reader would add."""


class Answer(NamedTuple):
    """The result of a dry run. An accepted job can be submitted, but it may still wait for ever."""

    outcome: Outcome
    message: str = ""  # why it was refused, in the site's own words, or why there is no answer
    is_out_of_reach: bool = False  # further questions would get no answer either
    line: int | None = None  # the line of the part of the request that was refused
    cause: str = ""  # the name of the option or command on that line


def answer_of(
    command: Sequence[str], timeout: float, text: str = "", variables: Mapping[str, str] | None = None
) -> Answer:
    """Run a scheduler's dry run, with `text` as its input. A refusal has all that it wrote to standard error."""
    try:
        done = run_program(command, timeout, text, variables)
    except subprocess.TimeoutExpired:
        return Answer("no answer", f"`{command[0]}` did not answer within {timeout:g} seconds", is_out_of_reach=True)
    except OSError as problem:
        return Answer("no answer", f"`{command[0]}` cannot be run: {problem.strerror}", is_out_of_reach=True)
    if done.returncode == 0:
        return Answer("accepted")
    if done.returncode < 0 or not done.stderr.strip():
        return Answer("no answer", f"`{command[0]}` failed without an answer", is_out_of_reach=True)
    return Answer("refused", done.stderr)


class DryRuns:
    """Keeps the load on one scheduler low: equal questions are put once, with pauses, and none after a failure."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, Answer] = {}
        self._deadline = time.monotonic() + TOTAL_TIME_LIMIT
        self._why_stopped = ""

    def __len__(self) -> int:
        return len(self._answers)

    def put(self, dry_run: Callable[..., Answer], *question: Hashable, **settings: Hashable) -> Answer:
        key = question, *settings.items()
        if key not in self._answers:
            if time.monotonic() > self._deadline:
                self._why_stopped = f"asking stops after {TOTAL_TIME_LIMIT / 60:g} minutes"
            if self._why_stopped:
                return Answer("no answer", self._why_stopped, is_out_of_reach=True)
            time.sleep(PAUSE if self._answers else 0)
            self._answers[key] = answer = dry_run(*question, **settings)
            self._why_stopped = answer.message if answer.is_out_of_reach else ""
        return self._answers[key]
