"""Keeps an eye on a walk's jobs: during each step, after it, and at the end."""

import time
from contextlib import suppress

from pooldocs.base.findings import NoAnswer
from pooldocs.run.shell import Stopped
from pooldocs.run.target import Target
from pooldocs.schedulers import Job
from pooldocs.tutorial import Run, Save, Walk

_GRACE = 2  # seconds before we ask what a step's jobs are doing
_SILENCE = 30  # seconds that a scheduler may fail to answer, as during a restart
_LAST_LOOK = 20  # seconds for which a job that a page leaves running is watched


def _refuse_held(jobs: list[Job]) -> None:
    if held := next((job for job in jobs if job.state == "held"), None):
        raise Stopped(f"job {held.id} is held: {held.reason}")


def _all_idle(jobs: list[Job]) -> bool:
    return bool(jobs) and all(job.state == "idle" for job in jobs)


class StepWatch:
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
        if not self.stuck:
            _refuse_held(jobs)
        if not _all_idle(jobs):
            self.idle_for = 0
            return
        self.idle_for += passed
        if not self.stuck:
            self.queued += passed
        self.target.watch_idle(self.walk, jobs, self.idle_for, self.stuck)


class QueueWatch:
    """A step can end well and leave a job that never will. Each method may raise Stopped."""

    def __init__(self, target: Target, walk: Walk, folder: str) -> None:
        self._target, self._walk, self._folder = target, walk, folder
        self._excused: set[str] = set()  # the jobs whose being stuck is the lesson
        self._others: list[Job] = []

    def _look(self, fresh: bool = True) -> list[Job]:
        jobs = self._target.jobs(self._folder, fresh)
        self._others = [job for job in jobs if job.id not in self._excused]
        return jobs

    def after(self, step: Run, provoked: bool, seconds: float) -> None:
        earlier = {job.id for job in self._others}
        with suppress(NoAnswer):  # a page may stop the scheduler, or not have started it yet
            jobs = self._look()
            # A job's log says that it has ended a moment before the queue does. No reader is quick enough to notice.
            deadline = time.monotonic() + _GRACE
            while seconds > 1 and time.monotonic() < deadline and any(job.state == "running" for job in jobs):
                time.sleep(0.3)
                jobs = self._look()
            if step.stuck or provoked:
                self._excused |= {job.id for job in jobs if step.stuck or job.id not in earlier}
            else:
                self._excused -= {job.id for job in jobs if job.state == "running"}
            self._others = [job for job in jobs if job.id not in self._excused]
            _refuse_held(self._others)

    def at_the_end(self) -> None:
        """A job with a missing file waits, and even runs for a moment, before it is held. May raise NoAnswer."""
        try:
            self._look()
        except NoAnswer:
            if self._walk.bare or any(action.admin for action in self._walk.actions):
                return  # the page may have stopped the scheduler
            raise
        idle_for = running_for = 0.0
        last = time.monotonic()
        while self._others and running_for < _LAST_LOOK:
            self._target.observer.interrupted.wait(0.2)
            self._target.check()
            self._look(fresh=False)
            _refuse_held(self._others)
            passed, last = time.monotonic() - last, time.monotonic()
            if _all_idle(self._others):
                idle_for += passed
                self._target.watch_idle(self._walk, self._others, idle_for, expected=False)
            else:
                idle_for, running_for = 0, running_for + passed
