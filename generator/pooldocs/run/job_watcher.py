"""Watches the jobs of a walk: during each step, after it, and at the end of the walk."""

import shlex
import time
from collections import Counter
from contextlib import suppress

from pooldocs.base.findings import NoAnswer
from pooldocs.run import script_errors
from pooldocs.run.outcomes import Outcomes, SubmittingStep, WrongJobOutcome
from pooldocs.run.shell import Stopped
from pooldocs.run.target import Target
from pooldocs.schedulers import QueuedJob
from pooldocs.tutorial import Run, Save, Walk

_GRACE = 2  # seconds before we ask what a step's jobs are doing
_SILENCE = 30  # seconds that a scheduler may fail to answer, as during a restart


def _refuse_held(jobs: list[QueuedJob]) -> None:
    if held := next((job for job in jobs if job.state == "held"), None):
        raise Stopped(f"job {held.id} is held: {held.reason}", job_id=held.id)


def _all_idle(jobs: list[QueuedJob]) -> bool:
    return bool(jobs) and all(job.state == "idle" for job in jobs)


def _expects_failure(step: Run, provoked: bool) -> bool:
    return provoked or step.job_fails or step.exit != 0


class StepWatch:
    """Ends a step that cannot succeed, without waiting for the step's own time limit."""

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
    """Watches the queue between steps, because a step can succeed and leave behind a job that never will.

    Each method may raise Stopped."""

    def __init__(self, target: Target, walk: Walk, folder: str) -> None:
        self._target, self._walk, self._folder = target, walk, folder
        self._excused: set[str] = set()  # the jobs that are stuck on purpose
        self._unexcused: list[QueuedJob] = []
        self._were_held: set[str] = set()
        self._outcomes = Outcomes()
        self._submitter: SubmittingStep | None = None  # a job that is seen for the first time belongs to this step

    def _read_queue(self, fresh: bool = True) -> list[QueuedJob]:
        jobs = self._target.jobs(self._folder, fresh)
        self._unexcused = [job for job in jobs if job.id not in self._excused]
        self._were_held |= {job.id for job in jobs if job.state == "held"}
        self._assign_jobs()
        return jobs

    def _assign_jobs(self) -> None:
        if self._submitter:
            self._outcomes.assign(self._target.jobs_seen(self._folder), self._submitter)

    def _read_history(self, fresh: bool) -> None:
        self._target.read_history(fresh)
        self._assign_jobs()

    def before(self, step: Run, provoked: bool) -> None:
        """Note the jobs of earlier steps first, so that a step which may submit a failing job does not excuse them."""
        if self._submitter and _expects_failure(step, provoked):
            with suppress(NoAnswer):
                self._read_queue()
                self._read_history(fresh=True)
        self._submitter = SubmittingStep(step, provoked)

    def after(self, step: Run, provoked: bool, seconds: float) -> None:
        earlier = {job.id for job in self._unexcused}
        with suppress(NoAnswer):  # a page may stop the scheduler, or not have started it yet
            jobs = self._read_queue()
            # A job's log shows its end a moment before the queue does. A person would not notice that gap.
            deadline = time.monotonic() + _GRACE
            while seconds > 1 and time.monotonic() < deadline and any(job.state == "running" for job in jobs):
                time.sleep(self._target.poll_interval / 5)
                jobs = self._read_queue()
            if provoked:
                self._excused |= {job.id for job in jobs if job.state == "held" or job.id not in earlier}
            elif step.stuck:
                self._excused |= {job.id for job in jobs}
            else:
                self._excused -= {job.id for job in jobs if job.state == "running"}
            self._unexcused = [job for job in jobs if job.id not in self._excused]
            _refuse_held(self._unexcused)
            self._read_history(fresh=_expects_failure(step, provoked))

    def _unfinished(self) -> list[QueuedJob]:
        """Return the jobs to wait for. A workflow with a node that is stuck on purpose is not one of them."""
        seen = list(filter(self._target.is_listed, self._outcomes.jobs))
        submitter_of = self._outcomes.submitter_of
        stuck = [submitter_of(job) for job in seen if job.id in self._excused and job.state in ("idle", "held")]
        running = (job for job in seen if job.state == "running" and not submitter_of(job).provoked)
        managers = (job for job in seen if job.state == "background" and submitter_of(job) not in stuck)
        return [*self._unexcused, *running, *managers]

    def awaited(self, fresh: bool) -> list[QueuedJob]:
        """Return the jobs that a reader would wait for, which include those that were held and have been released."""
        released = (job for job in self._read_queue(fresh) if job.state == "idle" and job.id in self._were_held)
        return [*released, *self._unfinished()]

    def _wait_for_the_rest(self) -> None:
        idle_for = running_for = 0.0
        last = time.monotonic()
        while self._submitter and (unfinished := self._unfinished()):
            limit, number = max((self._outcomes.submitter_of(job).step.timeout, job.id) for job in unfinished)
            if running_for > limit:
                why = f"job {number} still ran {limit} seconds after the last step, so it is not known how it ends"
                raise Stopped(f"{why}. Let the page cancel it, or raise its step's `timeout=`", no_answer=True)
            self._target.observer.interrupted.wait(0.2)
            self._target.check()
            self._read_queue(fresh=False)
            _refuse_held(self._unexcused)
            passed, last = time.monotonic() - last, time.monotonic()
            if _all_idle(self._unexcused):
                idle_for += passed
                self._target.watch_idle(self._walk, self._unexcused, idle_for, expected=False)
            else:
                idle_for, running_for = 0, running_for + passed

    def _forgotten(self) -> list[QueuedJob]:
        """Return the jobs that left the queue and are not in the history.

        A waiting task of a job array does that when it is cancelled, so such tasks are left out."""
        seen = self._target.jobs_seen(self._folder)
        gone = (job for job in seen if job.id in self._target.forgotten)
        sizes = Counter(job.group for job in seen)
        return [job for job in gone if job.state not in ("idle", "held") or sizes[job.group] == 1]

    def cause_of(self, stopped: Stopped) -> Run | None:
        """Return the step that submitted the job which is held or can never start, unless it was meant to."""
        job = next((job for job in self._outcomes.jobs if job.id == stopped.job_id), None)
        submitter = job and self._outcomes.submitter_of(job)
        return submitter.step if submitter and not (submitter.provoked or submitter.step.stuck) else None

    def failure_so_far(self) -> WrongJobOutcome | None:
        """Return the failure of a job, which may explain why a step has failed."""
        with suppress(NoAnswer):
            self._read_queue()
            self._read_history(fresh=True)
        return self._outcomes.unexpected_failure()

    def at_the_end(self) -> None:
        """Wait for the remaining jobs, and judge how all jobs ended.

        This happens only at the end, because a page may retry a job that has failed. It may raise NoAnswer."""
        unanswered = None
        try:
            self._read_queue()
            self._wait_for_the_rest()
            self._read_history(fresh=True)
        except NoAnswer as problem:
            unanswered = problem
        except Stopped as stopped:
            raise self.failure_so_far() or stopped from None
        if ending := self._outcomes.unexpected_failure():
            raise ending
        if unanswered:
            if self._walk.bare or any(action.admin for action in self._walk.actions):
                return  # the page may have stopped the scheduler
            self._read_queue()
            if self._target.jobs_seen(self._folder) or self._submits_jobs():
                raise unanswered
        if forgotten := self._forgotten():
            raise Stopped(f"the scheduler no longer knows how job {forgotten[0].id} ended", no_answer=True)
        if ending := self._outcomes.missing_failure() or self._overlooked_error():
            raise ending

    def _overlooked_error(self) -> WrongJobOutcome | None:
        """Read the error output of one job of each submission that has ended well."""
        words = " ".join(f"-e {shlex.quote(word)}" for word in script_errors.WORDS)
        for job in {job.group: job for job in self._outcomes.jobs if job.status == 0}.values():
            if (submitter := self._outcomes.submitter_of(job)).excuses(job):
                continue
            # Lmod may wrap its message, and name the module in the next line.
            errors = self._target.call(f"grep -asF -m 20 -A 1 {words} {job.errors_file} || true")
            if error := script_errors.overlooked_error(errors, self._walk):
                failure = f"went on after the error `{error}`"
                return WrongJobOutcome(f"job {job.id} {failure}", submitter.step, job._replace(failure=failure))
        return None

    def _submits_jobs(self) -> bool:
        return any(self._target.scheduler.has_request(action.snippet.text) for action in self._walk.actions)
