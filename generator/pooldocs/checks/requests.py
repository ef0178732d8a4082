"""Where each job file of a tutorial can land, and whether its environment runs there."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pooldocs import compat
from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding, errors
from pooldocs.base.wording import listed, suggestion
from pooldocs.inventory import Environment, Pool
from pooldocs.schedulers import Match, Scheduler, Unfenceable, scheduler_of
from pooldocs.tutorial import Run, Save, Snippet, Trouble, Walk


def _fence_advice(pool: Pool, env: Environment | None) -> str:
    try:
        return f"This keeps it where it runs:\n{scheduler_of(pool).request_lines(pool, env, None)}"
    except Unfenceable as problem:
        return problem.fix


def judge_request(match: Match, file: str, pool: Pool, env: Environment | None) -> list[Finding]:
    """The request's own findings, and those about where it lands."""
    if errors(match.findings) or not match.jobs or not pool.hosts:
        return match.findings
    if not match.hosts:
        message = f"This request matches no {'card' if match.wants_gpus else 'worker'} of pool {pool.name}."
        reasons = [f"{listed(refused, most=3)}: {reason}." for reason, refused in match.refused.items()]
        return [*match.findings, Finding(Code.NO_MATCH, file, match.line, message, "\n".join(reasons[:6]))]
    wrong, usable = [], compat.kinds_for(env, pool)
    unfit = [kind for kind in pool.kinds if kind not in usable]
    accepted = set(match.gpus if unfit else ())
    for kind in unfit:
        if hosts := listed((gpu.host for gpu in kind.gpus if gpu in accepted), most=3):
            why = f"which is excluded ({kind.gpu.exclude})"
            if env and not kind.gpu.exclude:
                why = f"where torch {env.build} {compat.judge(env.build, kind.gpu, env.python_version).reason}"
            wrong.append(f"{kind.gpu.name} on {hosts}, {why}")
    if not wrong:
        return match.findings
    message = f"This job can land on {'; and on '.join(wrong[:4])}."
    return [*match.findings, Finding(Code.WRONG_CARD, file, match.line, message, _fence_advice(pool, env))]


def _missing_files(match: Match, file: str, saved: dict[str, Snippet], commands: str) -> Iterator[Finding]:
    for name, line in match.files.items():
        # A command of the page may make the file, as a compiler does, but `chmod` and its like do not.
        made = re.search(rf"(?<![\w.-]){re.escape(posixpath.basename(name.rstrip('/')))}(?![\w-])", commands)
        if name not in saved and not made:
            message = f"This job needs `{name}`, which the page never saves."
            yield Finding(Code.MISSING_FILE, file, line, message, suggestion(name, saved, "files"))


def _is_request(snippet: Snippet, scheduler: Scheduler) -> bool:
    """A submit file always is. A program that only quotes a request, as in a here-document, is not."""
    if snippet.language not in (scheduler.REQUEST_LANGUAGE, "text", "other"):
        return False
    return snippet.language == "submit" or scheduler.has_request(snippet.text)


def _check_walk(walk: Walk, cache: Cache) -> Iterator[Finding]:
    pool, scheduler = walk.pool, scheduler_of(walk.pool)
    actions = [step for step in walk.steps if not isinstance(step, Trouble)]  # provocations are wrong on purpose
    saved = {step.snippet.name: step.snippet for step in actions if isinstance(step, Save)}
    lines = (line for step in actions if isinstance(step, Run) for line in step.snippet.text.splitlines())
    commands = "\n".join(line for line in lines if not line.lstrip().startswith(("chmod", "cat ", "ls ", "#")))
    for snippet in dict.fromkeys(step.snippet for step in actions):
        if not _is_request(snippet, scheduler):
            continue
        for match in cache.call(scheduler.match, snippet.text, snippet.path, pool):
            job = "\n".join([snippet.text, *(saved[name].text for name in match.files if name in saved)])
            named = [env for env in (walk.env, *pool.environments) if env and env.python in job]
            found = judge_request(match, snippet.path, pool, next(iter(named), walk.env))
            for finding in [*found, *_missing_files(match, snippet.path, saved, commands)]:
                ours = finding.file == snippet.path
                yield replace(finding, line=snippet.source_line(finding.line)) if ours else finding
    yield from _caveats(walk)


def _caveats(walk: Walk) -> Iterator[Finding]:
    """Caveats that hit only code which uses a certain feature."""
    if not (walk.env and walk.uses_gpus):
        return
    for kind in compat.kinds_for(walk.env, walk.model or walk.pool):
        for caveat in compat.caveats_for(walk.env.build, kind.gpu.capability):
            for snippet in (action.snippet for action in walk.actions if caveat.trigger):
                if (at := snippet.source.find(caveat.trigger)) >= 0:
                    line, fix = snippet.source.count("\n", 0, at) + 1, "Leave it out for that card, or fence it off."
                    yield Finding(Code.CAVEAT, snippet.path, line, f"{caveat.text}, such as {kind.gpu.name}.", fix)


def check_requests(walks: Sequence[Walk], cache: Cache) -> list[Finding]:
    return [finding for walk in walks if walk.steps for finding in _check_walk(walk, cache)]
