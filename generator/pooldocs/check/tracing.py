"""Follows shell commands, into the scripts that they start, to learn in which environment each program runs."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement

from pooldocs.base.cache import Cache
from pooldocs.base.findings import BadInput
from pooldocs.base.regex import regex
from pooldocs.check.branches import Branches
from pooldocs.check.shell_state import CONDAS, ShellState, unlisted
from pooldocs.languages.escaping import language_of
from pooldocs.languages.shell.commands import Command, commands_in
from pooldocs.languages.yaml.tree import parse_tree
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Environment
from pooldocs.pool.modules import Failure, module_command

MAX_DEPTH = 8  # scripts that start one another
MAX_COMMANDS = 10_000  # in one example, with the scripts that it starts
MAX_WORDS = 200  # in one command

_ASSIGNMENT = regex(r"[A-Za-z_]\w*=.*", re.DOTALL)
_KEYWORDS = ("if", "then", "else", "elif", "do", "while", "until", "!", "{", "$", "export", "local", "readonly")
_STARTERS = regex("exec|command|env|time|timeout|nohup|nice|stdbuf|sudo|srun|mpirun|mpiexec")
_PYTHON = regex(r"i?python[0-9.]*|torchrun|accelerate|deepspeed|jupyter(-\w+)?|pytest|.*\.py")
_FOLLOWED = regex(r"(ba)?sh|apptainer|singularity|uv|conda|mamba|micromamba|cwltool|pip[0-9.]*|.*\.sh")

# The options of each program that take a value.
_APPTAINER_OPTIONS = """-B --bind --mount --no-mount --env --env-file -H --home --pwd --cwd -W --workdir -o --overlay -S
--scratch --app --hostname --network --cpus --memory""".split()  # noqa: SIM905
_DRIVER_OPTIONS = ("--nv", "--nvccli", "--rocm")
_CONDA_OPTIONS = ["-n", "--name", "-p", "--prefix", "--cwd"]
_UV_OPTIONS = """-p --python --project --directory -w --with --with-requirements --extra --group --package --index
--index-url --env-file""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Start:
    """One program that an example starts."""

    file: str
    line: int
    words: tuple[str, ...]
    session: ShellState
    env: Environment | None
    code: str  # its arguments, with the text of the files among them
    container_at: tuple[str, int] | None  # the `apptainer` command that it runs under
    late_option: str  # an option for the GPU's driver that this command has after the image, where it is not read

    @cached_property
    def program(self) -> str:
        return posixpath.basename(self.words[0]) if self.words else ""

    @property
    def submits(self) -> bool:
        return self.program in ("sbatch", "condor_submit")

    @property
    def is_python(self) -> bool:
        return _PYTHON.fullmatch(self.program) is not None


class Load(NamedTuple):
    """One `module` or `ml` command, with the state of the shell before and after it."""

    file: str
    line: int
    words: tuple[str, ...]
    before: ShellState
    after: ShellState

    @property
    def modules(self) -> list[str]:
        """The modules that the command adds."""
        return [module for module in self.after.modules if module not in self.before.modules]

    @property
    def failures(self) -> list[Failure]:
        """The loads that are sure to fail. A container has its own modules, if any."""
        command = module_command(self.words)
        return self.before.possible_modules.after(command)[1] if command and not self.before.image else []


def options_and_rest(words: Sequence[str], with_value: Sequence[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """Return the leading options with their values, and the words after them."""
    options, rest = [], list(words)
    while rest and rest[0].startswith("-"):
        name, equals, value = rest.pop(0).partition("=")
        if not equals and name in with_value and rest:
            value = rest.pop(0)
        options.append((name, value))
    return options, rest


def requirement_in(word: str) -> Requirement | None:
    try:
        return Requirement(word)
    except InvalidRequirement:
        return None


class _Position(NamedTuple):
    """Where a command stands, and what the commands around it pass on to it."""

    file: str
    line: int = 1
    depth: int = 0
    arguments: tuple[str, ...] = ()  # what `"$@"` stands for
    document: str = ""
    container_at: tuple[str, int] | None = None
    late_option: str = ""
    env: Environment | None = None  # that `uv run --with` makes


class Follower:
    """Follows commands, and collects `starts` and `loads`. `files` has the text of the files that they can use."""

    def __init__(self, files: Mapping[str, str], cache: Cache) -> None:
        self._files, self._cache = files, cache
        self._followed = 0
        self._trail: dict[int, list[ShellState]] = {}  # the states in which the last command of each line begins
        self.starts: list[Start] = []
        self.loads: list[Load] = []
        self.stopped_at: tuple[str, int] | None = None  # the file and line at which a limit was reached

    def follow(self, commands: Sequence[Command], file: str, sessions: list[ShellState]) -> list[ShellState]:
        """Return each state in which the commands may leave the shell."""
        self._trail = {0: sessions}
        return self._commands(commands, _Position(file), sessions)

    def sessions_at(self, line: int) -> list[ShellState]:
        """Return each state in which the shell may reach this line of the file that was followed."""
        return self._trail[max(earlier for earlier in self._trail if earlier <= line)]

    def _is_past_a_limit(self, place: _Position) -> bool:
        is_past = self._followed > MAX_COMMANDS or place.depth > MAX_DEPTH
        if is_past and not self.stopped_at:
            self.stopped_at = place.file, place.line
        return is_past

    def _commands(self, commands: Sequence[Command], place: _Position, sessions: list[ShellState]) -> list[ShellState]:
        branches = Branches(sessions)
        for command in commands:
            self._followed += 1
            here = place._replace(
                line=command.words[0].line, document=command.document.text if command.document else ""
            )
            if self._is_past_a_limit(here):
                break
            branches.take(command, partial(self._in_each_state, command, here))
        return branches.sessions

    def _in_each_state(self, command: Command, place: _Position, sessions: list[ShellState]) -> list[ShellState]:
        if place.depth == 0:
            self._trail[place.line] = sessions
        after = []
        for session in sessions:
            words: list[str] = []
            for word in map(session.text_of, command.words[:MAX_WORDS]):
                words += place.arguments if word in ("$@", "$*") else [word]
            after += self._command(words[:MAX_WORDS], place, session)
        return after

    def _command(self, words: list[str], place: _Position, session: ShellState) -> list[ShellState]:
        assignments = []
        while words and (words[0] in _KEYWORDS or _ASSIGNMENT.fullmatch(words[0])):
            if "=" in words[0]:
                assignments.append(words[0])
            words = words[1:]
        if not words:
            return [session.assigned(assignments)]
        if changed := session.after(words):
            if words[0] in ("module", "ml"):
                self.loads.append(Load(place.file, place.line, tuple(words), session, changed))
            return [changed]
        if words[0] in ("source", ".") and len(words) > 1 and self._text(words[1]):
            return self._script(words[1:], place, session)
        self._program(words, place, session.assigned(assignments) if assignments else session)
        return [session]

    def _text(self, path: str) -> str:
        return self._files.get(path.removeprefix("./"), "")

    def _script(self, words: list[str], place: _Position, session: ShellState) -> list[ShellState]:
        name = words[0].removeprefix("./")
        inside = place._replace(file=name, depth=place.depth + 1, arguments=tuple(words[1:]))
        return self._commands(self._cache.call(commands_in, self._text(name), 1), inside, [session])

    def _program(self, words: list[str], place: _Position, session: ShellState) -> None:
        program, arguments = posixpath.basename(words[0]), words[1:]
        text = self._text(words[0])
        deeper = place._replace(depth=place.depth + 1)
        if self._is_past_a_limit(place):
            return
        if _STARTERS.fullmatch(program) and (started := self._after_starter(arguments)):
            self._program(started, deeper, session)
        elif text and language_of(program, text) == "shell":
            self._script(words, place, session)
        elif interpreter := re.match(r"#! *(/\S+)(?<!/env)\s", text):
            self._program([interpreter[1], *words], deeper, session)
        elif program in ("bash", "sh"):
            self._shell(arguments, deeper, session)
        elif program in ("apptainer", "singularity"):
            self._container(words, deeper, session)
        elif program in CONDAS and arguments[:1] == ["run"]:
            self._conda_run(arguments[1:], deeper, session)
        elif program == "uv" and arguments[:1] == ["run"]:
            self._uv_run(arguments[1:], deeper, session)
        elif program == "cwltool":
            self._cwl_tools(arguments, deeper, session)
        else:
            self._start(words, place, session)

    def _start(self, words: Sequence[str], place: _Position, session: ShellState) -> None:
        env = place.env or session.env
        if words and "/" in words[0] and not self._text(words[0]):
            is_interpreter = _PYTHON.fullmatch(posixpath.basename(words[0])) and not words[0].endswith(".py")
            if is_interpreter and not session.image:
                env = None  # it is what its path says, whatever has been entered
            env = session.env_of_program(words[0]) or env
        code = "\n".join([" ".join(words), place.document, *map(self._text, dict.fromkeys(words))])
        container = place.container_at, place.late_option
        self.starts.append(Start(place.file, place.line, tuple(words), session, env, code, *container))

    def _after_starter(self, words: list[str]) -> list[str]:
        """Return the command that `srun`, `time` or the like starts: from the first word that looks like a program."""
        for index, word in enumerate(words):
            name = posixpath.basename(word)
            is_known = any(pattern.fullmatch(name) for pattern in (_STARTERS, _PYTHON, _FOLLOWED))
            if not word.startswith("-") and "=" not in word and (is_known or self._text(word) or "/bin/" in word):
                return words[index:]
        return []

    def _shell(self, arguments: list[str], place: _Position, session: ShellState) -> None:
        options, rest = options_and_rest(arguments, ["-o"])
        if rest and any(re.fullmatch(r"-[a-z]*c", name) for name, _ in options):
            self._commands(commands_in(rest[0], place.line), place, [session])
        elif rest and self._text(rest[0]):
            self._script(rest, place, session)
        elif place.document:
            self._commands(commands_in(place.document, place.line + 1), place, [session])
        else:
            self._start(["bash", *arguments], place, session)

    def _container(self, words: list[str], place: _Position, session: ShellState) -> None:
        verb, *arguments = options_and_rest(words[1:], [])[1] or [""]
        options, rest = options_and_rest(arguments, _APPTAINER_OPTIONS)
        if verb not in ("exec", "run", "shell") or not rest:
            return
        by_variable = any(session.variables.get(f"{name}_NV") for name in ("APPTAINER", "SINGULARITY"))
        unread = rest[0].startswith("$") and "/" not in rest[0]  # a variable, which may hold the options
        has_driver = by_variable or unread or any(name in _DRIVER_OPTIONS for name, _ in options)
        image = rest[0] if "://" in rest[0] else session.path(rest[0])
        inside = replace(session, modules=(), active=(), image=image, has_driver=has_driver)
        after_image, command = options_and_rest(rest[1:], [])
        is_image = re.search(r"://|\.(?:sif|simg|img)$", rest[0])  # and not the value of an option that we do not know
        late = (name for name, _ in after_image if name in _DRIVER_OPTIONS and is_image and not has_driver)
        place = place._replace(container_at=(place.file, place.line), late_option=next(late, ""))
        if command:
            self._program(command, place, inside)
        else:
            self._start([], place, inside)

    def _conda_run(self, arguments: list[str], place: _Position, session: ShellState) -> None:
        options, rest = options_and_rest(arguments, _CONDA_OPTIONS)
        names = [session.place_of_conda(value) for name, value in options if name in _CONDA_OPTIONS and name != "--cwd"]
        if rest:
            self._program(rest, place, replace(session, active=(*session.active, *names)))

    def _uv_run(self, arguments: list[str], place: _Position, session: ShellState) -> None:
        """`uv run` uses the project's `.venv`, or the active environment outside a project."""
        listed_options, rest = options_and_rest(arguments, _UV_OPTIONS)
        options = dict(listed_options)
        project = options.get("--project") or options.get("--directory")
        python = options.get("--python") or options.get("-p") or ""
        own = session.path(session.variables.get("UV_PROJECT_ENVIRONMENT") or f"{project or '.'}/.venv")
        if "/" in python:
            session = replace(session, active=(re.sub(r"/bin/[^/]+$", "", session.path(python)),))
        elif not {"--active", "--no-project"} & set(options) and (project or session.env_at(own)):
            session = replace(session, active=(own,))
        added = (requirement_in(value) for name, value in listed_options if name in ("-w", "--with"))
        for build in catalog.builds_in([requirement for requirement in added if requirement]):
            place = place._replace(env=unlisted(build.requirement, build))
        if rest:
            self._program(rest, place, session)

    def _cwl_tools(self, arguments: list[str], place: _Position, session: ShellState) -> None:
        for name in arguments:
            try:
                tool = parse_tree(self._text(name), name)[0] if name.endswith(".cwl") else None
            except BadInput:
                continue  # the syntax check reports it
            if isinstance(tool, dict) and (command := tool.get("baseCommand")):
                words = list(map(str, command)) if isinstance(command, list) else [str(command)]
                self._program([*words, *arguments], place, session)
