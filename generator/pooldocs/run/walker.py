"""Takes a walk as a reader would: step by step, in one shell for each host."""

import shlex
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from pooldocs.base.findings import NoAnswer
from pooldocs.run import evidence
from pooldocs.run.results import Result, StepResult
from pooldocs.run.shell import Reply, Shell, Stopped, time_limit
from pooldocs.run.target import Target
from pooldocs.tutorial import Run, Save, Scope, Trouble, Walk, action_of, is_taken

_GRACE = 2  # seconds before we ask what a step's jobs are doing
_SILENCE = 30  # seconds that a scheduler may fail to answer, as during a restart


class _Watch:
    """Ends a step that cannot succeed, without sitting out its own wait."""

    def __init__(self, target: Target, walk: Walk, folder: str, action: Save | Run) -> None:
        self.target, self.walk, self.folder = target, walk, folder
        self.timeout, self.stuck = (action.timeout, action.stuck) if isinstance(action, Run) else (60, True)
        self.started = self.last = self.answered = time.monotonic()
        self.idle_for = self.queued = 0.0

    def __call__(self) -> None:
        self.target.check()
        now = time.monotonic()
        passed, self.last = now - self.last, now
        if now - self.started - self.queued > self.timeout:
            raise Stopped(f"it did not finish within {self.timeout} seconds (see `timeout=`)")
        if now - self.started < _GRACE:
            return
        try:
            jobs, self.answered = self.target.jobs(self.folder), now
        except NoAnswer as problem:
            if now - self.answered > _SILENCE and not self.walk.bare:
                raise Stopped(str(problem).rstrip("."), no_answer=True) from None
            return
        if not self.stuck and (held := next((job for job in jobs if job.state == "held"), None)):
            raise Stopped(f"job {held.id} is held: {held.reason}")
        waiting = bool(jobs) and all(job.state == "idle" for job in jobs)
        self.idle_for = self.idle_for + passed if waiting else 0
        if waiting:
            if not self.stuck:
                self.queued += passed
            self.target.watch_idle(self.walk, jobs, self.idle_for, self.stuck)


def _shortfall(action: Save | Run, reply: Reply, provoked: bool) -> str:
    wanted, position = action.exit if isinstance(action, Run) else 0, 0
    if reply.status != wanted and not provoked:
        command = f"`{reply.failed_command}`" if reply.failed_command else "it"
        ending = f"{command} ended with status {reply.status}"
        return f"{ending}, not {wanted}" if wanted else ending
    for text in action.expect if isinstance(action, Run) else ():
        if (found := reply.output.find(text, position)) < 0:
            return f"it printed `{text}` out of order" if text in reply.output else f"it did not print `{text}`"
        position = found + len(text)
    return ""


class _Walker:
    def __init__(self, walk: Walk, target: Target, folder: str, scope: Scope) -> None:
        self.walk, self.target = walk, target
        self.result = Result(walk, target.kind, scope, folder)
        self.shells: dict[str, Shell] = {}

    def shell(self, machine: str) -> Shell:
        if machine not in self.shells or not self.shells[machine].alive:
            folder, tag = shlex.quote(self.result.folder), self.target.scheduler.tag(self.result.folder)
            shell = self.shells[machine] = self.target.shell(machine)
            reply = shell.run("\n".join([f"mkdir -p {folder}", f"cd {folder}", tag]), time_limit(60))
            if reply.status:
                raise Stopped(f"its folder cannot be made: {reply.output.strip()}", no_answer=True)
        return self.shells[machine]

    def take(self, action: Save | Run, provoked: bool) -> StepResult:
        done = StepResult(action, "skipped")
        for machine, script in self.target.plan(self.walk, action):
            self.target.settle(self.walk, self.result.folder)
            self.target.observer.progress(self.walk, action.snippet.path)
            watch = _Watch(self.target, self.walk, self.result.folder, action)
            try:
                reply = self.shell(machine).run(script, watch)
                output, why = reply.output, _shortfall(action, reply, provoked)
            except Stopped as stopped:
                if stopped.no_answer:
                    raise
                output, why = stopped.output, str(stopped)
            if why:
                note = self.target.explain_failure(self.result.folder, time.monotonic() - watch.started)
                done = StepResult(action, "failed", output)
                self.result.fail(replace(done, output=output + note), why, machine)
                break
            if time.monotonic() - watch.started > 1:
                self.pause()
            if done.status == "skipped":  # of several machines, the page shows the first
                done = StepResult(action, "passed", output)
        return done

    def pause(self) -> None:
        """A job's log says that it has ended a moment before the queue does. No reader is quick enough to notice."""
        deadline = time.monotonic() + _GRACE
        with suppress(NoAnswer):
            while time.monotonic() < deadline and any(
                job.state == "running" for job in self.target.jobs(self.result.folder, fresh=True)
            ):
                time.sleep(0.3)

    def walk_through(self) -> None:
        result, reports = self.result, []
        for step in self.walk.steps:
            if action := action_of(step):
                result.steps.append(
                    self.take(action, isinstance(step, Trouble))
                    if is_taken(step, result.scope)
                    else StepResult(action, "skipped")
                )
                if not isinstance(step, Trouble):
                    reports.append(result.steps[-1].output)
                if result.outcome == "failed":
                    break
        result.facts = evidence.facts_in("\n".join(reports))
        if evidence.is_simulated("\n".join(reports)):
            result.kind = "rehearsal"

    def run(self) -> Result:
        started = time.monotonic()
        try:
            self.target.check()
            with self.target.admit(self.walk):
                try:
                    self.result.scheduler_version = self.target.scheduler.version(self.target.call)
                    self.walk_through()
                finally:
                    for shell in self.shells.values():
                        shell.close()
                    with suppress(NoAnswer):  # a live run tries again at its end, and says if it cannot
                        self.target.scheduler.remove(self.target.call, self.result.folder)
        except (Stopped, NoAnswer) as problem:
            self.result.give_up(str(problem).rstrip("."))
        if self.result.outcome == "passed" and (finding := self.target.objection(self.walk, self.result.facts)):
            self.result.contradict(finding)
        self.result.seconds = time.monotonic() - started
        self.target.observer.finished(self.result)
        return self.result


def take_walks(walks: Sequence[Walk], target: Target, at_once: int) -> list[Result]:
    """Side by side. Troubles do not depend on the card, so only the first walk of each page provokes them."""
    first = {walk.page: walk for walk in reversed(walks)}
    walkers = [
        _Walker(
            walk,
            target,
            f"{target.folder}/walk-{number}",
            "steps" if target.scope == "troubles" and first[walk.page] is not walk else target.scope,
        )
        for number, walk in enumerate(walks, 1)
    ]
    with ThreadPoolExecutor(at_once) as threads:
        return list(threads.map(_Walker.run, walkers))
