"""Runs an installer for a rehearsal."""

import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence

from pooldocs.base.files import cache_folder
from pooldocs.base.findings import NoAnswer

Report = Callable[[str], None]


def uv(*arguments: str) -> list[str]:
    return [sys.executable, "-m", "uv", "--cache-dir", str(cache_folder() / "uv"), "--color", "never", *arguments]


def run_installer(
    command: Sequence[str], *, what: str, advice: str, limit: int = 3600, report: Report = lambda line: None
) -> str:
    """Reports each line that it prints, and returns the last. Raises NoAnswer, with the end of its complaint."""
    last: deque[str] = deque(maxlen=6)
    # The mask lets the sandbox's user read what is installed.
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        umask=0o022,
    ) as process:
        timer = threading.Timer(limit, process.kill)
        timer.start()
        try:
            for line in filter(None, map(str.strip, process.stdout or ())):
                last.append(line)
                report(line)
            process.wait()
        finally:
            is_late = not timer.is_alive()
            timer.cancel()
            process.kill()  # after an interruption, so that it writes no more into a folder that is about to go
            process.wait()
    if is_late:
        raise NoAnswer(f"Installing {what} did not end within {limit // 60} minutes.")
    if process.returncode:
        lines = (line[:300] for line in last)
        raise NoAnswer("\n  ".join([f"Cannot install {what} for the rehearsal:", *lines, advice]))
    return last[-1] if last else ""
