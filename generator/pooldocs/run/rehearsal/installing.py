"""Runs pip or uv for a rehearsal."""

import subprocess

from pooldocs.base.findings import NoAnswer


def run_installer(command: list[str], *, name: str, what: str, advice: str, limit: int, last_lines: int) -> None:
    """Raises NoAnswer, with the end of the installer's complaint."""
    try:
        # The mask lets the sandbox's user read what is installed.
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=limit, umask=0o022)
    except subprocess.TimeoutExpired:
        raise NoAnswer(f"{name} did not install {what} within {limit // 60} minutes.") from None
    if done.returncode:
        last = [line.strip()[:300] for line in done.stderr.strip().splitlines()[-last_lines:]]
        raise NoAnswer("\n  ".join([f"{name} cannot install {what} for the rehearsal:", *last, advice]))
