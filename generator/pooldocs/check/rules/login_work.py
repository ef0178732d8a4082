"""With `login_work: false`, no step loads an environment's modules or installs packages on the login host."""

from collections.abc import Iterator

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.check.shell_state import ShellState
from pooldocs.check.tracing import Follower, Start
from pooldocs.languages.shell.commands import commands_in
from pooldocs.pool.modules import module_family
from pooldocs.tutorial import Run, Save, Snippet, Walk

_RUNS_ELSEWHERE = ("srun", "salloc", "sbatch", "ssh", "condor_ssh_to_job")
_INSTALLS = regex(
    r"(pip[\d.]*|python[\d.]* -m pip|uv pip) (-\S+ )*install|uv (add|sync)"
    r"|(conda|(micro)?mamba) (env )?(create|install)"
)
_FIX = "Run it in a job. The macro `run_in_environment` of session/task.md does that where the pool requires it."


def _installs(start: Start) -> bool:
    return bool(_INSTALLS.match(" ".join([start.program, *start.words[1:]])))


def _findings(snippet: Snippet, walk: Walk, cache: Cache) -> Iterator[Finding]:
    pool, saved = walk.pool, {step.snippet.name: step.snippet for step in walk.steps if isinstance(step, Save)}
    commands = cache.call(commands_in, snippet.text, 1)
    here = [command for command in commands if not any(word.text in _RUNS_ELSEWHERE for word in command.words)]
    shell = Follower({name: file.text for name, file in saved.items()}, cache)
    shell.follow(here, snippet.path, [ShellState(pool)])

    def finding(file: str, line: int, doing: str, subject: str) -> Finding:
        source = saved.get(file, snippet)
        message = f"This {doing} on the login host, and pool {pool} has `login_work: false`."
        return Finding(Code.LOGIN_WORK, source.path, source.source_line(line), message, _FIX, subject=subject)

    families = {module_family(module) for env in pool.environments for module in env.launch.modules}
    families -= set(map(module_family, " ".join(pool.login_lines).split()))
    for load in shell.loads:
        if module := next((module for module in load.modules if module_family(module) in families), None):
            yield finding(load.file, load.line, f"loads {module}", module)
    for start in filter(_installs, shell.starts):
        yield finding(start.file, start.line, "installs packages", start.program)


def check(walk: Walk, cache: Cache) -> Iterator[Finding]:
    for step in () if walk.pool.login_work else walk.steps:
        if isinstance(step, Run) and step.place.role == "login" and not step.admin:
            yield from _findings(step.snippet, walk, cache)
