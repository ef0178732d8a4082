"""A step is one thing that the reader does. The page, the downloads, the checks and the test runs all use the steps."""

import difflib
import re
from dataclasses import dataclass, field
from typing import Literal

from pooldocs.base.regex import regex
from pooldocs.pool.inventory import Environment

Role = Literal["login", "manager", "worker", "workers", "gpu-workers", "everywhere", "own-computer", "hosts"]
Scope = Literal["member", "steps", "troubles"]
"""Which steps a run takes: those that a user can take on the real pool, all steps, or also the reproduced errors."""

MAX_TIMEOUT = 24 * 3600
FILE_NAME = regex(r"\.?\w[\w.+-]{0,200}", re.ASCII)
NEXT_BLOCK = "[next block]"  # in typed lines and in their output, where one block of a plain page follows another
USER_PLACEHOLDER = "YOUR_USERNAME"  # readers replace it on their own computer, and so does a test


@dataclass(frozen=True)
class Snippet:
    path: str  # relative to the site's folder
    name: str  # the name of the reader's copy
    language: str
    text: str
    source: str = field(repr=False)
    page_lines: tuple[int, ...] = field(default=(), repr=False)  # for code in a plain page, the number of each line

    @property
    def executable(self) -> bool:
        return self.text.startswith("#!")

    def source_line(self, line: int) -> int:
        """Return the line of the snippet's file that produced this line of `text`."""
        ours, theirs = self.text.split("\n"), self.source.split("\n")
        for tag, start, end, first, last in difflib.SequenceMatcher(None, ours, theirs, False).get_opcodes():
            if start < line <= end and tag == "equal":
                return first + line - start
            if start < line <= end:
                likeness = {
                    n: difflib.SequenceMatcher(None, ours[line - 1], theirs[n]).ratio() for n in range(first, last)
                }
                return max(likeness, key=likeness.__getitem__, default=first) + 1
        return len(theirs)


@dataclass(frozen=True)
class StepLocation:
    """Where a step is taken. `hosts` is filled for the roles `worker` and `hosts`."""

    role: Role = "login"
    hosts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Wait:
    """What the reader waits for before a step. `file` and `text` are filled if `until` is `text`."""

    until: Literal["jobs-end", "job-starts", "text"]
    file: str = ""  # relative to the current folder on the login host
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class Action:
    snippet: Snippet
    file: str  # the page or the included file that has the call
    line: int
    place: StepLocation = StepLocation()
    admin: bool = False
    live: bool = True
    env: Environment | None = None  # the walk's environment, unless the step names another
    # the step names `env`, so its jobs are judged by that and not by what they seem to activate
    env_is_stated: bool = False

    @property
    def snippets(self) -> list[Snippet]:
        return [self.snippet]

    @property
    def text(self) -> str:
        return "\n".join(snippet.text for snippet in self.snippets)

    @property
    def skipped_live(self) -> bool:
        """Whether a live run skips it.

        Such a run is an ordinary user's, on the login host and on one worker in a job."""
        return self.admin or not self.live or not (self.place.role == "login" or len(self.place.hosts) == 1)


@dataclass(frozen=True, kw_only=True)
class Save(Action):
    pass


@dataclass(frozen=True, kw_only=True)
class Run(Action):
    expect: tuple[str, ...] = ()
    exit: int = 0
    untested: str = ""
    real_gpu: bool = False  # it runs GPU code that a rehearsal cannot simulate, so only a live run takes it
    stuck: bool = False  # a job is meant to be held or unmatched
    job_fails: bool = False  # a job that it submits is meant to fail
    alone: bool = False  # it changes something that the page's other walks use, so only one runs it at a time
    timeout: int = 300
    plot: str = ""  # the title of a plot drawn from the recorded output
    typed: Snippet | None = None  # typed line by line at the prompt of the shell that the snippet opens
    blocks: tuple["Run", ...] = ()  # the later blocks of a plain page that are part of `typed`
    sample_jobs: tuple[str, ...] = ()  # the job numbers in the output that a plain page shows for it
    workers: tuple[str, ...] = ()  # workers that a rehearsal must have, in addition to one of each kind
    after: Wait | None = None
    logs_in: bool = False  # it opens a shell on the login host, in which the reader takes the later steps
    hidden: bool = False  # a check that the page does not show
    files: tuple[Snippet, ...] = ()  # the files of a hidden check, which exist only while it runs
    stands_for: str = ""  # what the reader uses where the test uses this hidden check, such as "the browser"

    @property
    def snippets(self) -> list[Snippet]:
        return [self.snippet, *([self.typed] if self.typed else []), *self.files]


@dataclass(frozen=True, kw_only=True)
class Trouble:
    """A row of the troubleshooting table."""

    symptom: str
    look_for: str
    also: tuple[str, ...] = ()  # other messages with the same cause, which no test reproduces
    fix: str
    provoke: Run | None = None
    untested: str = ""


Step = Save | Run | Trouble


def fixed_parts(message: str) -> list[str]:
    """Split an error message at each ` ... `, which stands for a part that varies, such as a name or a number."""
    return [part for part in message.split(" ... ") if part.strip()] or [message]


def is_taken(step: Step, scope: Scope) -> bool:
    if isinstance(step, Trouble):
        return scope == "troubles" and step.provoke is not None
    if isinstance(step, Run) and (step.untested or (step.real_gpu and scope != "member")):
        return False
    return scope != "member" or not step.skipped_live


def action_of(step: Step) -> Save | Run | None:
    """Return what a test run does for a step, if anything."""
    return step.provoke if isinstance(step, Trouble) else step
