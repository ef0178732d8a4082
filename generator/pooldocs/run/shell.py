"""A bash process on one host, which stays open from step to step."""

import os
import posixpath
import re
import secrets
import select
import shlex
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pooldocs.base.files import MIB
from pooldocs.run.strict_shell import STRICT, made_strict

MAX_OUTPUT = MIB  # the most that one step may print

StartProgram = Callable[[Sequence[str], int, int], None]
"""A function that starts a program in a new session, with two file descriptors as its input and output."""

_DRIVER = STRICT + Path(__file__).with_name("shell.sh").read_text()


class Stopped(Exception):
    """A step was ended early. If `no_answer` is set, the cause is not in the tutorial."""

    def __init__(self, why: str, no_answer: bool = False, job_id: str = "") -> None:
        super().__init__(why)
        self.no_answer = no_answer
        self.job_id = job_id  # the job that is the cause, if there is one
        self.output = ""


@dataclass(frozen=True)
class Reply:
    status: int
    output: str
    failed_command: str = ""
    cut_short: bool = False  # the step left before its last line, as with `exit 0`


def _text(output: bytes | bytearray) -> str:
    return output.decode(errors="replace").replace("/dev/fd/8: ", "bash: ").replace("\0", "")


class Shell:
    def __init__(self, launch: StartProgram) -> None:
        self._launch = launch
        self._token = secrets.token_hex(8)
        self._unread = bytearray()
        self.session = 0  # bash leads the session, so this is also its process id
        (their_input, self._input), (self._output, their_output) = os.pipe(), os.pipe()
        self.alive = True
        try:
            os.fchmod(their_output, 0o666)  # a step may write to /dev/stdout as the sandbox's user
            os.set_blocking(self._input, False)
            launch(["bash", "--noprofile", "--norc", "-c", _DRIVER, "bash", self._token], their_input, their_output)
        finally:
            os.close(their_input)
            os.close(their_output)
        self.session = self._exchange(b"", time_limit(60)).status

    def run(self, script: str, watch: Callable[[], None]) -> Reply:
        """Run a script. `watch` is called several times a second. If it raises Stopped, the shell is closed."""
        reply = self._exchange(made_strict(script).encode() + b"\0", watch)
        if reply.failed_command == "exit":
            self.close()
        return reply

    def _exchange(self, unsent: bytes, watch: Callable[[], None]) -> Reply:
        ending = re.compile(rb"\x00%s (\d+) (\w+) ([^\x00]*)\x00" % self._token.encode())
        try:
            while not (found := ending.search(self._unread)):
                watch()
                if len(self._unread) > MAX_OUTPUT:
                    raise Stopped(f"it printed more than the limit of {MAX_OUTPUT // MIB} MiB")
                readable, writable, _ = select.select([self._output], [self._input] if unsent else [], [], 0.2)
                if readable:
                    if not (chunk := os.read(self._output, 65536)):
                        raise Stopped("its shell ended")
                    self._unread += chunk
                elif writable:
                    unsent = unsent[os.write(self._input, unsent) :]
        except (Stopped, BrokenPipeError) as problem:
            stopped = problem if isinstance(problem, Stopped) else Stopped("its shell ended")
            stopped.output = _text(self._unread[:MAX_OUTPUT])
            self.close()
            raise stopped from None
        reply = Reply(int(found[1]), _text(self._unread[: found.start()]), _text(found[3]), found[2] == b"cut")
        self._unread = self._unread[found.end() :]
        return reply

    def close(self) -> None:
        if not self.alive:
            return
        self.alive = False
        if self.session:
            with Path(os.devnull).open("r+b") as nowhere:
                self._launch(["bash", "-c", f"kill -KILL -- -{self.session}"], nowhere.fileno(), nowhere.fileno())
        os.close(self._input)
        os.close(self._output)


def time_limit(seconds: float) -> Callable[[], None]:
    deadline = time.monotonic() + seconds

    def watch() -> None:
        if time.monotonic() > deadline:
            raise Stopped(f"it did not finish within {seconds:g} seconds")

    return watch


def write_command(path: str, text: str, executable: bool = False) -> str:
    """Return a command that writes a file. The shell that uses a file writes it, so no link leads out of a sandbox."""
    target = shlex.quote(path if path.startswith("/") else f"./{path}")
    command = f"printf %s {shlex.quote(text)} >{target}\n"
    if folder := posixpath.dirname(path):
        command = f"mkdir -p -- {shlex.quote(folder)}\n{command}"
    return f"{command}chmod +x {target}\n" if executable else command
