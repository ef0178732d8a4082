"""One rehearsal's pool: it sets up the machines, starts the scheduler, and takes steps on them."""

import shlex
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

from pooldocs.base.findings import Finding, NoAnswer
from pooldocs.pool.catalog import older
from pooldocs.pool.inventory import Pool
from pooldocs.run import Observer, Stopped, Target, evidence
from pooldocs.run.live import REHEARSAL_MARK
from pooldocs.run.rehearsal import cwltool, environments, labels, login_lines, matlab, ssh, storage
from pooldocs.run.rehearsal.environment_sources import EnvironmentSources
from pooldocs.run.rehearsal.hardware import cards_file, machines_for, needed_workers
from pooldocs.run.rehearsal.host_setup import BaseSystem
from pooldocs.run.rehearsal.local_environment import LocalEnvironment
from pooldocs.run.rehearsal.sandbox import HOME, INSIDE, KIT_INSIDE, SHARED, USER, Sandbox
from pooldocs.run.rehearsal.site_software import NEEDED_FILE, SiteSoftware
from pooldocs.run.rehearsal.stand_in import StandIn
from pooldocs.run.shell import time_limit, write_command
from pooldocs.schedulers import Machine, QueuedJob, Setup, can_work_at_home
from pooldocs.tutorial import Run, Save, Walk
from pooldocs.tutorial.records import Facts
from pooldocs.tutorial.steps import USER_PLACEHOLDER

_MAY_BE_A_SITE_COMMAND = "\nIf your site has that command, add it to the pool's `commands`."
_NEEDS_LOGIN_LINES = (
    "\nThat command comes from the pool's `login_lines`, so the page must show those first. In a template, write"
    '\n{% set folder = "NAME" %} and {% include "session/begin.md" %} above the first step.'
)
_START_LIMIT = 180
_UNMATCHED = 15  # seconds for which an empty pool may refuse a job; the scheduler polls every second
_UNSERVED = 120  # seconds for which a job may wait in an empty pool without being refused
_STOCK_SLACK = 180  # seconds added to both limits when the scheduler polls only once a minute

_HAS_ROLE: dict[str, Callable[[Machine], object]] = {
    "login": lambda machine: machine.login,
    "manager": lambda machine: machine.manager,
    "workers": lambda machine: machine.worker,
    "gpu-workers": lambda machine: machine.worker and machine.worker.has_only_nvidia_gpus,
    "everywhere": lambda machine: True,
}


def _write_commands(files: Mapping[str, str]) -> str:
    commands = []
    for path, text in files.items():
        commands.append(f"rm -f {shlex.quote(path)}\n")
        commands.append(write_command(path, text, text.startswith("#!")))
    return "".join(commands)


class Rehearsal(Target):
    """A context manager for a running pool.

    `walks` determine which hosts and software it has. `mounts` appear below /opt/pooldocs."""

    kind = "rehearsal"
    scope = "troubles"
    python = "/usr/bin/python3"
    poll_interval = 1.5

    def __init__(
        self,
        system: BaseSystem,
        pool: Pool,
        walks: Sequence[Walk] = (),
        observer: Observer | None = None,
        mounts: Mapping[str, Path] | None = None,
        sources: EnvironmentSources | None = None,
        stock_intervals: bool = False,
    ) -> None:
        super().__init__(pool, observer or Observer())
        self.work_folder = storage.real_path(pool.work_area.path, pool) if pool.work_area else ""
        self.folder = self.work_folder or (HOME if can_work_at_home(pool) else f"{SHARED}/{USER}")
        self.machines = machines_for(pool, needed_workers(walks))
        self._outside = [ssh.OWN_COMPUTER] if any(walk.uses_own_computer for walk in walks) else []
        self._inside = [*self.machines, *ssh.transfer_hosts(pool, walks, self.machines)]
        self.login = next(machine.name for machine in self.machines if machine.login)
        self.bare = any(walk.bare for walk in walks)
        examples = "\n".join(walk.text for walk in walks if walk.is_plain)
        self._setup = Setup(self.bare, "\n".join(walk.text for walk in walks), stock_intervals, examples)
        self._slack = _STOCK_SLACK if stock_intervals else 0
        self._busy = 0.0  # when a job was last seen running
        self._sources = sources or EnvironmentSources()
        self._software = storage.provide(pool)
        self._software.add(login_lines.provide(pool))
        self._software.add(environments.provide(pool, walks, self._sources, system))
        self.own_software = SiteSoftware(pool, walks, self._sources)
        self._software.add(self.own_software.provide())
        for program in (matlab, cwltool):
            self._software.add(program.provide(pool, walks))
        self._ssh = ssh.provide(pool, walks, self.machines)
        self._software.add(self._ssh)
        self._software.mounts |= {f"inputs/{walk.inputs.name}": walk.inputs for walk in walks if walk.inputs}
        mounts = {"scheduler": self.scheduler.REHEARSAL, **self._software.mounts, **(mounts or {})}
        apart = [*self._outside, *(machine for machine in self.machines if not (machine.login or pool.shared_home))]
        own_homes = {machine.name for machine in apart}
        self._sandbox = Sandbox(system, [*self._inside, *self._outside], mounts, self._software.binds, own_homes)
        self._logs_in = False

    def __enter__(self) -> Self:
        try:
            shared = storage.shared_folders(self.pool)
            self.on(self.login, storage.making_command(self.pool))
            for machine in self._inside:
                self._sandbox.share(machine.name, shared)
            written = "\n".join([*self._software.files, *self._software.commands])
            # Each machine installs the software. If that lies in a shared folder, they must take turns.
            with ThreadPoolExecutor(1 if any(f"{folder}/" in written for folder in shared) else 8) as threads:
                list(threads.map(self._prepare, self._inside))
            for machine in self._outside:
                self.on(machine.name, _write_commands(self._ssh.files))
            self._logs_in = bool(self._software.variables or self._software.profile)
            version = self.scheduler.version(self.call)
            if older(version, oldest := self.scheduler.OLDEST_REHEARSED):
                raise NoAnswer(f"The root has {self.scheduler.TITLE} {version}, and a rehearsal needs {oldest}.")
            if not self.bare:
                self._start()
                if hide := login_lines.hiding_command(self.pool):
                    self.call(f"{hide}\nhash -r")  # this shell remembers where the commands were
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        super().close()
        self._sandbox.close()

    def launch(self, machine: str, argv: Sequence[str], stdin: int, stdout: int) -> None:
        reads_profile = self._logs_in and machine != ssh.OWN_COMPUTER.name
        login = ["bash", "-c", 'source /etc/profile; exec "$@"', "bash"] if reads_profile else []
        self._sandbox.launch(machine, [*login, *argv], stdin, stdout)

    def folder_for(self, walk: Walk, number: int) -> str:
        return self.folder if walk.uses_own_computer else super().folder_for(walk, number)

    def first_folder(self, machine: str, folder: str) -> str:
        return HOME if machine == ssh.OWN_COMPUTER.name else folder

    def path_of(self, inputs: Path) -> str:
        return f"{INSIDE}/inputs/{inputs.name}"

    def software(self, walk: Walk) -> list[str]:
        return labels.software_of(walk, self._sources)

    def ran_with(self, walk: Walk) -> str:
        return labels.ran_with(walk, self._sources)

    def has_real_build(self, walk: Walk) -> bool:
        return any(not isinstance(self._sources.of(env), StandIn) for env in walk.environments)

    def evidence_failure(self, walk: Walk, facts: Facts) -> Finding | None:
        """Require an installed environment to report its pin. A stand-in reports a version of its own."""
        is_real = all(isinstance(self._sources.of(env), LocalEnvironment) for env in walk.environments)
        wrong_build = evidence.wrong_build(walk, facts) if walk.environments and is_real else None
        return super().evidence_failure(walk, facts) or wrong_build

    def on(self, machine: str, script: str, limit: float = _START_LIMIT) -> str:
        """Run a script in a new shell on a machine, and return its output. Raises NoAnswer if it fails."""
        try:
            with closing(self.shell(machine)) as shell:
                reply = shell.run(script, time_limit(limit))
        except Stopped as problem:
            raise NoAnswer(f"The rehearsal's host {machine} does not work: {problem}. {problem.output}") from None
        if reply.status:
            raise NoAnswer(f"On the rehearsal's host {machine}, `{reply.failed_command[:200]}` failed:\n{reply.output}")
        return reply.output

    def _prepare(self, machine: Machine) -> None:
        software = self._software
        files = {str(REHEARSAL_MARK): "The GPUs of this pool are simulated.\n", **software.files}
        # A real /etc/profile exports PATH too. An HTCondor job starts without it, so `module load` would replace it.
        profile = dict.fromkeys(["export PATH", *software.variables, *software.profile])
        files["/etc/profile"] = "".join(f"{line}\n" for line in profile)
        commands = list(software.variables)
        if machine in self.machines:  # the transfer host has no scheduler
            files |= self.scheduler.rehearsal_files(self.pool, self.machines, machine, self._setup)
            commands.append(f"bash -e {INSIDE}/scheduler/prepare.sh")
        script = []
        if machine.worker and machine.worker.has_only_nvidia_gpus:
            files["/etc/pooldocs/cards"] = cards_file(machine.worker)
            script.append(f"install -m 755 {KIT_INSIDE}/nvidia-smi /usr/bin\n")
        if not machine.login:  # the other machines share the login host's home folder, or have an empty one
            files = {path: text for path, text in files.items() if not path.startswith(f"{HOME}/")}
        script.append(_write_commands(files))
        if libraries := list(dict.fromkeys(software.libraries + software.spare_libraries)):
            commands.append(f"ldconfig -X {shlex.join(libraries)} /usr/lib/*/{{blas,lapack}} 2>/dev/null")
        commands += [*software.commands, *(software.shared_commands if machine.login else ())]
        self.on(machine.name, "".join(script) + "\n".join(commands))

    def _start(self) -> None:
        for machine in sorted(self.machines, key=lambda machine: not machine.manager):
            self.on(machine.name, f"bash -e {INSIDE}/scheduler/start.sh")
        workers, deadline = sum(bool(machine.worker) for machine in self.machines), time.monotonic() + _START_LIMIT
        while "ready" not in self.call(f"if bash {INSIDE}/scheduler/ready.sh {workers}; then echo ready; fi"):
            if self.observer.interrupted.wait(0.3):
                return
            if time.monotonic() > deadline:
                raise NoAnswer(f"The rehearsal's {self.scheduler.TITLE} pool did not start.{self._logs()}")

    def _logs(self) -> str:
        command = f"bash {INSIDE}/scheduler/logs.sh"
        logs = {machine.name: self.on(machine.name, command) for machine in self.machines[:8]}
        return "".join(
            f"\nThe scheduler's log on {name}, which may be unrelated:\n{log}"
            for name, log in logs.items()
            if log.strip()
        )

    def plan(self, walk: Walk, action: Save | Run) -> list[tuple[str, str]]:
        place = action.place
        chosen = _HAS_ROLE.get(place.role, lambda machine: machine.name in place.hosts)
        if place.role == "own-computer":
            return [(ssh.OWN_COMPUTER.name, self.script_of(action).replace(USER_PLACEHOLDER, USER))]
        return [(machine.name, self.script_of(action)) for machine in filter(chosen, self.machines)]

    def watch_idle(self, walk: Walk, idle: list[QueuedJob], seconds: float, expected: bool) -> None:
        """Stop a step whose job waits in an empty pool. Nobody else uses this pool, so that job will never run."""
        if any(job.state == "running" for job in self.jobs(self.folder)):
            self._busy = time.monotonic()
        empty_for = min(seconds, time.monotonic() - self._busy)
        patience = _UNMATCHED if any(job.refused for job in idle) else _UNSERVED
        if not expected and empty_for > patience + self._slack:
            why = f"job {idle[0].id} can match nothing in the pool: {idle[0].reason or 'it stays idle'}"
            raise Stopped(why, job_id=idle[0].id)

    def what_was_lacking(self, output: str, has_failed: bool) -> str:
        has_placeholders = self.own_software.has_placeholders
        needed = self.call(f"touch {NEEDED_FILE}; cat {NEEDED_FILE}; rm {NEEDED_FILE}") if has_placeholders else ""
        return self.own_software.what_was_lacking(needed, output, has_failed)

    def explain_failure(self, folder: str, output: str, seconds: float) -> str:
        note = _MAY_BE_A_SITE_COMMAND if "command not found" in output else ""
        if self.pool.login_lines and any(f"{name}: command not found" in output for name in self.scheduler.COMMANDS):
            note = _NEEDS_LOGIN_LINES
        with suppress(NoAnswer):
            return note + self._logs()
        return note
