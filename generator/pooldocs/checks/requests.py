"""The job files and install lines of a tutorial, each in the terminal as the steps before it leave that."""

import itertools
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pooldocs import compat
from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.wording import suggestion
from pooldocs.checks.entering import Session
from pooldocs.checks.following import Follower, Start
from pooldocs.checks.installs import check_install
from pooldocs.checks.jobs import Job, job_of
from pooldocs.checks.landing import judge_job
from pooldocs.inventory import Environment
from pooldocs.schedulers import Match, Scheduler, scheduler_of
from pooldocs.tutorial import Place, Run, Save, Snippet, Trouble, Walk


def _missing_files(match: Match, file: str, saved: dict[str, Snippet], commands: str) -> Iterator[Finding]:
    for name, line in match.files.items():
        # A command of the page may make the file, as a compiler does, but `chmod` and its like do not.
        made = re.search(rf"(?<![\w.-]){re.escape(posixpath.basename(name.rstrip('/')))}(?![\w-])", commands)
        if name not in saved and not made:
            message = f"This job needs `{name}`, which the page never saves."
            yield Finding(Code.MISSING_FILE, file, line, message, suggestion(name, saved, "files"))


def _is_request(snippet: Snippet, scheduler: Scheduler) -> bool:
    """A submit file always is. A program that only quotes a request, as in a here-document, is not."""
    if snippet.language not in (scheduler.REQUEST_LANGUAGE, "text", "other"):
        return False
    return snippet.language == "submit" or scheduler.has_request(snippet.text)


class _WalkCheck:
    def __init__(self, walk: Walk, cache: Cache) -> None:
        self.pool, self.cache = walk.pool, cache
        self.actions = [step for step in walk.steps if not isinstance(step, Trouble)]  # those are wrong on purpose
        self.saved = {step.snippet.name: step.snippet for step in self.actions if isinstance(step, Save)}
        self.files = {name: snippet.text for name, snippet in self.saved.items()}
        self.followers: dict[Save | Run, Follower] = {}
        self._follow_commands()
        self._follow_scripts()

    def _starts(self) -> Iterator[tuple[Save | Run, Start]]:
        return ((action, start) for action, follower in self.followers.items() for start in follower.starts)

    def _follow(self, action: Save | Run, session: Session) -> Session:
        snippet, follower = action.snippet, Follower(self.files, self.cache)
        self.followers[action] = follower
        return follower.follow_text(snippet.text if snippet.language == "shell" else "", snippet.path, session)

    def _follow_commands(self) -> None:
        terminals: dict[Place, Session] = {}
        for action in self.actions:
            if isinstance(action, Run):
                terminals[action.place] = self._follow(action, terminals.get(action.place, Session(self.pool)))

    def _follow_scripts(self) -> None:
        """Each saved file, in the terminal that submits or starts it."""
        starts = [start for _, start in self._starts()]
        for action in self.actions:
            if isinstance(action, Save):
                name = action.snippet.name
                naming = (start for start in starts if start.file == name or (start.submits and name in start.words))
                first = next(naming, None)
                self._follow(action, first.session if first else Session(self.pool))

    def _requests(self) -> Iterator[tuple[Save | Run, Match]]:
        scheduler = scheduler_of(self.pool)
        for action in self.actions:
            snippet = action.snippet
            if _is_request(snippet, scheduler):
                for match in self.cache.call(scheduler.match, snippet.text, snippet.path, self.pool):
                    yield action, match

    def _environments(self, action: Save | Run, job: Job) -> list[Environment]:
        """What the step of the job file says, or that of a script which it runs. Otherwise, what the job enters."""
        scripts = (step for step in self.actions if isinstance(step, Save) and step.snippet.name in job.match.files)
        stating = next((step for step in (action, *scripts) if step.env_is_stated), None)
        if stating is None:
            return job.environments
        return [stating.env] if stating.env else []

    def _jobs(self) -> Iterator[Finding]:
        requests = list(self._requests())
        given_a_gpu = {name for _, match in requests if match.wants_gpus for name in match.files}  # by `sbatch --gres`
        lines = (line for step in self.actions if isinstance(step, Run) for line in step.snippet.text.splitlines())
        commands = "\n".join(line for line in lines if not line.lstrip().startswith(("chmod", "cat ", "ls ", "#")))
        for action, match in requests:
            snippet, submitter = action.snippet, self.followers[action].session_at(match.line)
            job = job_of(match, snippet.path, submitter, self.files, self.cache)
            for finding in judge_job(job, self.pool, self._environments(action, job)):
                if finding.code != Code.NO_GPU or snippet.name not in given_a_gpu:
                    yield finding
            yield from _missing_files(match, snippet.path, self.saved, commands)

    def _installs(self) -> Iterator[Finding]:
        for action, start in self._starts():
            yield from check_install(start, action.env, action.env_is_stated, self.files)

    def findings(self) -> Iterator[Finding]:
        """At the lines of the snippets' own files. Until here, a saved file may go by the reader's name for it."""
        snippets = {action.snippet.path: action.snippet for action in self.actions} | self.saved
        for finding in dict.fromkeys([*self._jobs(), *self._installs()]):
            if snippet := snippets.get(finding.file):
                finding = replace(finding, file=snippet.path, line=snippet.source_line(finding.line))
            yield finding


def _caveats(walk: Walk) -> Iterator[Finding]:
    """Caveats that hit only code which uses a certain feature."""
    if not (walk.env and walk.uses_gpus):
        return
    for kind, build in itertools.product(compat.kinds_for(walk.env, walk.model or walk.pool), walk.env.builds):
        for caveat in compat.caveats_for(build, kind.gpu.capability):
            for snippet in (action.snippet for action in walk.actions if caveat.trigger):
                if (at := snippet.source.find(caveat.trigger)) >= 0:
                    line, fix = snippet.source.count("\n", 0, at) + 1, "Leave it out for that card, or fence it off."
                    yield Finding(Code.CAVEAT, snippet.path, line, f"{caveat.text}, such as {kind.gpu.name}.", fix)


def check_requests(walks: Sequence[Walk], cache: Cache) -> list[Finding]:
    findings: list[Finding] = []
    for walk in (walk for walk in walks if walk.steps):
        findings += [*_WalkCheck(walk, cache).findings(), *_caveats(walk)]
    return findings
