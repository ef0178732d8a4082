"""Runs the probe's jobs in parallel within a time limit, and always removes them afterwards."""

import os
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pooldocs.base.findings import NoAnswer
from pooldocs.base.programs import run_program
from pooldocs.base.wording import printable
from pooldocs.schedulers import QueuedJob, Scheduler
from pooldocs.schedulers.probing import ProbeJob, Prober
from pooldocs.sync.probe.answers import HostReport, read_answer

_MOST_AT_ONCE = 20
_CALL_SECONDS = 60
_POLL_SECONDS = 15  # between two queries of the queue, and before a job that found the queue full is submitted again
_IF_REFUSED = "If the site requires a line of every job, add that to the pool's `job_lines`, and probe again."
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _on_one_line(output: str) -> str:
    return printable(" ".join(output.split()))


def _call(command: str) -> str:
    """Run a scheduler's command in a new session, so that a second Ctrl-C does not stop the removal of the jobs."""
    try:
        done = run_program(["bash", "-e", "-c", command], _CALL_SECONDS, shielded=True)
    except subprocess.TimeoutExpired:
        raise NoAnswer(f"The scheduler did not answer within {_CALL_SECONDS} s.") from None
    if done.returncode:
        raise NoAnswer(_on_one_line(done.stderr))
    return done.stdout


@dataclass(eq=False)
class _Attempt:
    """One job of the probe while it is in progress. It is recognised in the queue by its folder."""

    job: ProbeJob
    folder: Path
    command: int = 0  # the index of the job's command that is being tried
    process: subprocess.Popen[bytes] | None = None
    since: float = 0  # when it was submitted, or the time before which it is not submitted again
    reason: str = "its turn did not come"  # why it has given no answer so far

    def start(self, scheduler: Scheduler) -> None:
        self.folder.mkdir(exist_ok=True)
        script = f"{scheduler.tag(str(self.folder))}\ncd {shlex.quote(str(self.folder))}\n"
        with (self.folder / "output").open("wb") as output, (self.folder / "errors").open("wb") as errors:
            self.process = subprocess.Popen(
                ["bash", "-c", script + self.job.commands[self.command]],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
        self.since, self.reason = time.monotonic(), "its job did not end"

    def printed(self, name: str) -> str:
        return (self.folder / name).read_text(errors="replace")

    def stop(self) -> None:
        """End the command that waits for the job. That need not end the job."""
        if process := self.process:
            for number in (signal.SIGTERM, signal.SIGKILL):
                if process.poll() is None:
                    with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                        os.killpg(process.pid, number)
                        process.wait(5)
        self.process = None


class _Runner:
    def __init__(self, jobs: Sequence[ProbeJob], scheduler: Scheduler, prober: Prober, folder: Path) -> None:
        self.scheduler, self.prober, self.folder = scheduler, prober, folder
        self.attempts = [_Attempt(job, folder / f"job-{number}") for number, job in enumerate(jobs)]
        self.open = list(self.attempts)
        self.answers: dict[_Attempt, HostReport] = {}

    def collect(self, attempt: _Attempt) -> None:
        attempt.process, errors = None, attempt.printed("errors")
        attempt.reason = _on_one_line(errors.strip() or attempt.printed("output").strip() or "its job printed nothing")
        if answer := read_answer(attempt.printed("output")):
            self.answers[attempt] = answer
            self.close(attempt)
        elif self.prober.is_queue_full(errors):
            attempt.since = time.monotonic() + _POLL_SECONDS
        elif attempt.command + 1 < len(attempt.job.commands):
            attempt.command += 1
        else:
            attempt.reason = f"{attempt.reason.rstrip('.')}.\n  {_IF_REFUSED}"
            self.close(attempt)

    def close(self, attempt: _Attempt) -> None:
        """Finish with a job, and let the jobs that found the queue full try again soon."""
        self.open.remove(attempt)
        for other in self.open:
            other.since = other.since if other.process else min(other.since, time.monotonic() + 1)

    def withdraw(self, attempt: _Attempt) -> None:
        attempt.stop()
        self.scheduler.remove(_call, str(attempt.folder))
        self.close(attempt)

    def waiting(self) -> Iterator[tuple[_Attempt, QueuedJob]]:
        """Yield the jobs that have not started, and note the scheduler's reason for each."""
        by_folder = {str(attempt.folder): attempt for attempt in self.open if attempt.process}
        for job in self.scheduler.follow(_call, str(self.folder)):
            if job.state in ("idle", "held") and (attempt := by_folder.get(job.folder)):
                what = "was held" if job.state == "held" else "did not start in time"
                attempt.reason = f"its job {what}" + (f" ({printable(job.reason)})" if job.reason else "")
                yield attempt, job

    def poll_queue(self, turn: float) -> None:
        """Withdraw each held job. A waiting job that keeps others out of a full queue is withdrawn after its turn."""
        for attempt, job in list(self.waiting()):
            if job.state == "held":
                self.withdraw(attempt)
            elif time.monotonic() - attempt.since > turn and any(not other.process for other in self.open):
                self.withdraw(attempt)
                attempt.since = time.monotonic() + _POLL_SECONDS
                self.open.append(attempt)

    def run(self, seconds: float) -> None:
        turn = seconds / len(self.attempts)
        deadline, next_poll = time.monotonic() + seconds, time.monotonic() + min(_POLL_SECONDS, turn)
        while self.open and (now := time.monotonic()) < deadline:
            for attempt in list(self.open):
                if attempt.process and attempt.process.poll() is not None:
                    self.collect(attempt)
                elif not attempt.process and attempt.since <= now and self.has_room():
                    attempt.start(self.scheduler)
            if now > next_poll:
                next_poll = now + min(_POLL_SECONDS, max(turn, 2))
                with suppress(NoAnswer):
                    self.poll_queue(turn)
            time.sleep(0.1)
        if self.open:
            with suppress(NoAnswer):
                list(self.waiting())

    def has_room(self) -> bool:
        return sum(bool(attempt.process) for attempt in self.open) < _MOST_AT_ONCE

    def clean_up(self, say: Callable[[str], None]) -> None:
        for attempt in self.attempts:
            attempt.stop()
        try:
            self.scheduler.remove(_call, str(self.folder))
        except NoAnswer as problem:
            say(f"Some of the probe's jobs may still be queued. They were submitted from {self.folder}. {problem}")


@contextmanager
def _handling_signals(handler: signal.Handlers | Callable[..., None]) -> Iterator[None]:
    before = {number: signal.getsignal(number) for number in _STOP_SIGNALS}
    for number, earlier in before.items():
        if not (number == signal.SIGHUP and earlier == signal.SIG_IGN):  # nohup ignores this signal
            signal.signal(number, handler)
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def run_jobs(
    jobs: Sequence[ProbeJob], scheduler: Scheduler, prober: Prober, seconds: float, say: Callable[[str], None]
) -> list[HostReport | str]:
    """Return each job's report, or why it gave none. They run in the home folder, which the nodes may share."""
    home = Path.home() if os.access(Path.home(), os.W_OK) else None
    with (
        _handling_signals(signal.default_int_handler),
        tempfile.TemporaryDirectory(prefix="pooldocs-probe-", dir=home, ignore_cleanup_errors=True) as folder,
    ):
        runner = _Runner(jobs, scheduler, prober, Path(folder).resolve())
        try:
            runner.run(seconds)
        finally:
            with _handling_signals(signal.SIG_IGN):
                runner.clean_up(say)
    return [runner.answers.get(attempt, attempt.reason) for attempt in runner.attempts]
