"""Runs this machine's Lmod or Environment Modules, without the modules and settings of the user who runs `sync`."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pooldocs.base.findings import NoAnswer

Variables = Mapping[str, str]

# Both programs print shell code for their caller, and write all that is meant for people to standard error.
_EVALUATE = 'eval "$("$@")" >&2 && printf "\\0" && env -0'
_PLAIN_OUTPUT = {
    **dict.fromkeys(("LMOD_REDIRECT", "LMOD_COLORIZE"), "no"),
    "LMOD_PAGER": "none",
    "LMOD_IGNORE_CACHE": "yes",
    "MODULES_PAGER": "",
    "MODULES_COLOR": "never",
    "MODULES_AVAIL_TERSE_OUTPUT": "modulepath:alias:dirwsym:sym:tag",
}


def _variables_in(output: str) -> dict[str, str]:
    """Read the output of `env -0`. Login files may print a greeting before the first NUL."""
    return dict(setting.partition("=")[::2] for setting in output.split("\0")[1:] if setting)


def items(variables: Variables, name: str) -> list[str]:
    return list(dict.fromkeys(filter(None, variables.get(name, "").split(":"))))


class ModuleProgram:
    """The program behind `module`. The empty folder `home` replaces the user's, so their settings are not read."""

    def __init__(self, home: str, seconds: float) -> None:
        self.home, self._seconds, self._deadline = home, seconds, time.monotonic() + seconds
        self.at_login = self._login_variables()
        given: Variables = os.environ
        if not (self._program_in(given) and given.get("MODULEPATH")) and self._program_in(self.at_login):
            folders = [*items(given, "MODULEPATH"), *items(self.at_login, "MODULEPATH")]
            given = {**given, **self.at_login, "MODULEPATH": ":".join(folders)}
        self.path = self._program_in(given) or shutil.which("modulecmd") or ""
        self.system = "lmod" if self.path == given.get("LMOD_CMD") else "tcl"
        inherited = {name: value for name, value in given.items() if not name.startswith("XDG_")}
        self.variables = inherited | _PLAIN_OUTPUT | {"HOME": home}

    @staticmethod
    def _program_in(variables: Variables) -> str:
        return variables.get("LMOD_CMD") or variables.get("MODULES_CMD") or ""

    def _login_variables(self) -> dict[str, str]:
        """Return what the site's own login files set for any user."""
        start = {"USER": "nobody", "LOGNAME": "nobody", "PATH": os.environ.get("PATH", os.defpath)}
        with suppress(NoAnswer):
            done = self.run(["bash", "--login", "-c", _EVALUATE, "bash", "true"], start | {"HOME": self.home})
            return _variables_in(done.stdout)
        return {}

    def run(self, command: Sequence[str], variables: Variables) -> subprocess.CompletedProcess[str]:
        """Run a command. Raises NoAnswer if it cannot be started, or if the time for all commands together is over."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        try:
            process = subprocess.Popen(  # type: ignore[call-overload]
                command, env=variables, cwd=self.home, errors="replace", start_new_session=True, **pipes
            )
        except OSError as problem:
            raise NoAnswer(f"{command[0]} cannot be started ({problem.strerror})") from None
        try:
            output = process.communicate(timeout=max(self._deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            raise NoAnswer(f"the module system did not answer within {self._seconds:g} seconds") from None
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
        return subprocess.CompletedProcess(command, process.returncode, *output)

    def printed(self, *arguments: str, folders: Sequence[str] = ()) -> str:
        """Return what a module command prints, with these folders as MODULEPATH. It is empty if the command fails."""
        done = self.run([self.path, "bash", *arguments], {**self.variables, "MODULEPATH": ":".join(folders)})
        return "" if done.returncode else done.stderr

    def after(self, variables: Variables, *arguments: str) -> dict[str, str] | None:
        """Return the variables after a module command, or None if it fails."""
        done = self.run(["bash", "-c", _EVALUATE, "bash", self.path, "bash", *arguments], variables)
        return None if done.returncode else _variables_in(done.stdout)

    def spider(self, folders: Sequence[str]) -> str:
        """Return the JSON in which Lmod describes every level of the hierarchy. Raises NoAnswer."""
        program = Path(self.variables.get("LMOD_DIR") or Path(self.path).parent, "spider")
        done = self.run([str(program), "-o", "spider-json", ":".join(folders)], self.variables)
        if done.returncode:
            raise NoAnswer(f"Lmod's spider failed ({' '.join(done.stderr.split())[:200]})")
        return done.stdout

    def settings(self) -> dict[str, str]:
        """Return the settings that decide what a name loads. Lmod has them as variables, with `LMOD_` in front."""
        text = self.printed("--config" if self.system == "lmod" else "config")
        found = re.findall(r"(?im)(?:^|\([A-Z]+_)(extended_default|icase|auto_handling)\)? +(\w+)", text)
        return {name.lower(): value for name, value in found}
