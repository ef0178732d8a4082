"""What the rest of pooldocs asks of a scheduler. Each scheduler's package provides it as `SCHEDULER`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.languages.shell.commands import Command
from pooldocs.languages.values import Written
from pooldocs.pool.compat import ONE_CARD, Demand
from pooldocs.pool.inventory import Environment, Gpu, Host, Model, Pool
from pooldocs.schedulers.dry_runs import Answer, DryRuns

Call = Callable[[str], str]
"""A function that runs a shell command on the login host and returns its output, or raises NoAnswer."""


class Unfenceable(Exception):
    """No constraint keeps jobs off `gpu` and still admits the GPUs that they may use."""

    def __init__(self, gpu: Gpu, message: str, fix: str) -> None:
        super().__init__(message)
        self.gpu, self.fix = gpu, fix

    def finding(self, pool: Pool) -> Finding:
        return Finding(Code.NO_FENCE, pool.file, self.gpu.line, str(self), self.fix, subject=self.gpu.name)


class NoRoom(Exception):
    """The pool's rules or the size of its workers admit no such job. The message says why, as part of a sentence."""


class Elsewhere(str):
    """A reason for a refusal which says only that the request did not ask for these hosts."""


@dataclass
class Match:
    """Where one request can run. Line numbers refer to the text that was matched."""

    line: int = 1  # where the request is, or the command that narrows it
    wants_gpus: bool = False
    hosts: list[str] = field(default_factory=list)
    gpus: list[Gpu] = field(default_factory=list)
    refused: dict[str, list[Gpu | Host]] = field(default_factory=dict)  # the GPUs or hosts for each reason
    remarks: list[str] = field(default_factory=list)  # sentences on a refused job: further faults, and where it fits
    files: dict[str, int] = field(default_factory=dict)  # what it needs from the submit folder, with the line
    jobs: int = 1
    program: list[Command] = field(default_factory=list)  # what the job runs
    image: str | None = None  # the container in which the scheduler starts the program
    inherits: bool = False  # the job gets the variables of the shell that submits it
    cluster: str = ""  # the pool that the request itself names
    may_get_gpus: bool = False  # it asks for no GPU but may get some, as on a whole node
    is_fragment: bool = False  # an example that is no whole job file
    forbidden: str = ""  # why the site takes no job with one of its options
    findings: list[Finding] = field(default_factory=list)  # its own mistakes. After an error, nothing matches.
    summary: str = ""  # the options or conditions that decide where it can run. It is the subject of `no-match`.
    obstacles: dict[str, str] = field(default_factory=dict)  # the first `partition` or `condition` that refuses it
    request: object = field(default=None, compare=False, repr=False)  # the scheduler's own form, which `ask` needs


class Size(NamedTuple):
    """How much one job of a request takes, in all."""

    nodes: int = 1
    cpus: int = 1
    gpus: int = 0
    minutes: int | None = None  # its time limit, if it states one
    is_certain: bool = True  # false if a variable or a placeholder decides


class QueuedJob(NamedTuple):
    id: str
    folder: str  # the folder of its test run, or one below it
    state: Literal["idle", "running", "held", "background", "ended"]
    """An `idle` job waits for the cluster: in the queue, for a node to boot, or because it is suspended.
    A job in the `background` needs no worker and has no outcome yet: it manages a workflow, or is being tidied."""
    reason: str = ""  # why it is held or waits
    refused: bool = False  # the scheduler has looked for a place and found none
    is_starting: bool = False  # it counts as running, and its program has not begun
    group: str = ""  # the same for all jobs of one submission, such as the tasks of an array
    node: tuple[str, str] | None = None  # in a workflow: the group of the job that manages it, and its name there
    failure: str = ""  # how it ended badly, as in "ended with exit status 1". Cancelling a job is no failure.
    was_interrupted: bool = False  # the cluster caused the failure, for example because a node broke
    status: int | None = None  # the exit status of a job that has ended, as a shell would report it
    errors_file: str = ""  # a word for the shell, which expands to the path of its error output

    @property
    def is_queued(self) -> bool:
        return self.state in ("idle", "running", "held")


class Session(NamedTuple):
    """The Unix session of a shell in which a test run takes its steps."""

    folder: str  # the folder of the test run
    host: str
    id: int
    started: float  # in seconds since 1970


class People(NamedTuple):
    """The names that a scheduler may print."""

    users: frozenset[str] = frozenset()  # the users who have jobs
    accounts: frozenset[str] = frozenset()  # the accounts to which this user's jobs can be charged


class Machine(NamedTuple):
    """One host of a rehearsal, with its own name, loopback address and file system."""

    name: str
    full_name: str  # with a domain, which schedulers expect even where the inventory has none
    address: str
    login: bool = False
    manager: bool = False
    worker: Host | None = None


class Setup(NamedTuple):
    """How a rehearsal's daemons are to be configured."""

    bare: bool = False  # the page itself sets the pool up
    commands: str = ""  # the text of the tutorials' steps, since only some of them need certain daemons
    stock_intervals: bool = False  # the daemons poll at their default intervals, and not every second or two
    examples: str = ""  # the part of `commands` that comes from plain pages and job files


class Traits(NamedTuple):
    """Facts about one pool that depend on its scheduler's release or settings. Pages choose their text by them."""

    needs_account: bool = False  # each user must name their own account
    names_accounts: bool = False  # the job lines of the pool, of a partition or of a QOS name an account
    has_gpu_shorthands: bool = False  # a job can ask for a least capability or memory without an expression
    lists_gpus: bool = False  # the command that lists workers has an option for their GPUs
    describes_instances: bool = False  # it reports the capability and driver of a MIG instance
    workflows_drop_variables: bool = False  # a workflow's jobs see only the shell's variables that the user names


def probe_for_driver(pool: Pool, host: str) -> str:
    """Return how to read a host's driver where the scheduler does not report it."""
    one = f" --host {host}" if pool.hosts[host].driver else ""
    return f"Run `pooldocs sync --probe --pool {pool.name}{one} --write`."


class Scheduler(Protocol):
    TITLE: str
    PARTS_TITLE: str  # the title that a pool's numbered pages have together, or "" if they show no numbers
    LOGIN: str  # what its manual calls the host where users submit jobs
    MANAGER: str
    PROGRAM: str  # if this program is on the PATH, the scheduler is installed
    COMMANDS: tuple[str, ...]  # the programs that users type
    LISTS_JOBS: str  # the program that shows the queue
    SUBMITS: str  # the program that submits a job file
    SUBMITTED: str  # a pattern for that program's answer, whose group is the number of the job
    REMOVES_OTHER_JOBS: str  # a pattern for the commands that remove or hold a user's jobs without naming one
    WATCHES_JOBS: str  # a pattern for the commands that are typed while a job is in the queue
    SURVEY: str  # a pattern for the commands that report on its hosts
    OWN_WORDS: str  # a JavaScript pattern for the words by which the search knows that a text is from this scheduler
    REQUEST_LANGUAGE: str
    SENDS_FILES: bool  # it copies files to a job. Otherwise the job runs in the folder from which it is submitted.
    ADVERTISES_GPU_MEMORY: bool  # it knows each GPU's memory, and compares a job's request with it
    CONFINES_JOBS: bool  # nvidia-smi on a worker usually shows only the GPUs of one job
    HAS_PARTITIONS: bool
    DRY_RUN_MISSES: str  # a sentence that says what an accepted dry run leaves open
    OLDEST_REHEARSED: str  # the oldest release that a rehearsal can use
    REHEARSAL: Path
    """A folder of shell scripts. `prepare.sh` and then `start.sh` run on each machine (a bare rehearsal leaves out
    `start.sh`). `ready.sh N` runs on the login host until it finds N workers. `logs.sh` explains a failure."""

    def traits(self, pool: Pool, /) -> Traits: ...

    def workers_for(self, pool: Pool, env: Environment | None, model: Model | None, demand: Demand, /) -> list[Host]:
        """Return as many workers as `demand` asks for, which one job can get together, or else an empty list."""

    def fence(self, pool: Pool, env: Environment | None, model: Model | None, demand: Demand = ONE_CARD, /) -> Written:
        """Return a constraint that admits only the GPUs of `model` that `env` runs on and that meet `demand`.

        Raise Unfenceable or NoRoom if there is none."""

    def request_lines(
        self, pool: Pool, env: Environment | None, model: Model | None, demand: Demand = ONE_CARD, /
    ) -> str:
        """Return the lines of a job file that request the GPUs which `fence` admits."""

    def request_options(
        self, pool: Pool, env: Environment | None, model: Model | None, demand: Demand = ONE_CARD, /
    ) -> Written:
        """Return the same request as `request_lines`, as options on one command line."""

    def job_lines(self, pool: Pool, env: Environment | None, /) -> str:
        """Return the lines that every job file of the pool needs. `request_lines` ends with them."""

    def reconciled(self, text: str, pool: Pool, /) -> str:
        """Return a job file in which the pool's job lines repeat or contradict none of the file's own."""

    def check_pool(self, pool: Pool) -> list[Finding]:
        """Report what the inventory asks for and this release of the scheduler cannot do."""

    def how_to_read_driver(self, pool: Pool, host: str, /) -> str:
        """Return the fix for a host whose driver in the inventory is missing or wrong."""

    def has_request(self, text: str) -> bool:
        """Return whether a job file or command asks this scheduler for resources."""

    def match(self, text: str, file: str, pool: Pool, /) -> list[Match]:
        """Return a Match for each request in the text."""

    def match_example(self, text: str, file: str, first_line: int, pool: Pool, /) -> list[Match]:
        """Return a Match for each request in an example, in which a placeholder or a missing line is no mistake.

        The number of matches is the same for every pool."""

    def size_of(self, match: Match, pool: Pool, /) -> Size: ...

    def shell_opened_at(self, text: str, /) -> int | None:
        """Return the number of the first line of shell text that starts an interactive job, if one does."""

    def ask(self, match: Match, pool: Pool, dry_runs: DryRuns, /) -> Answer:
        """Put a request to the real scheduler of this machine. It passes on options only, and submits nothing."""

    def tag(self, folder: str) -> str:
        """Return shell commands that mark each later job of that shell as part of the test run in `folder`."""

    def follow(self, call: Call, folder: str, sessions: Sequence[Session] = ()) -> list[QueuedJob]:
        """Return this user's jobs from the test runs in or below `folder`, in any state that the queue lists."""

    def history(self, call: Call, folder: str, since: float, known: Sequence[QueuedJob]) -> list[QueuedJob]:
        """Return the jobs of the test runs in or below `folder` that have ended since a time, if there is a history.

        `known` are the jobs that `follow` has returned so far."""

    def remove(self, call: Call, folder: str, sessions: Sequence[Session] = ()) -> None:
        """Remove the queued jobs of the test runs in or below `folder`, and no others."""

    def temporary_refusal(self, output: str, /) -> str:
        """Return the line in which one of its commands refused for a reason that will pass, or an empty string."""

    def outside_a_job(self, variables: Mapping[str, str], /) -> dict[str, str]:
        """Return a process's variables without those that tie it to the job in which it runs, if it runs in one."""

    def people(self, call: Call) -> People:
        """Return the names that an ordinary user can list. A command that the site lacks or refuses adds none."""

    def as_job(self, script: str, inputs: Sequence[str], pool: Pool, host: Host, constraint: str | None) -> str:
        """Return shell commands that run `script` on `host` as a job, print its output and exit with its status.

        With a `constraint` from `fence`, the job asks for one such GPU."""

    def version(self, call: Call) -> str:
        """Return the version of the scheduler's programs that really run."""

    def rehearsal_files(
        self, pool: Pool, machines: Sequence[Machine], machine: Machine, setup: Setup
    ) -> dict[str, str]:
        """Return the configuration files of one machine, by absolute path."""
