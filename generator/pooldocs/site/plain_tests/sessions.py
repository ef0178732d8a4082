"""Joins the blocks of an interactive job into one step, which types them at the job's prompt.

Otherwise they would run on the login host."""

import base64
import shlex
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from pooldocs.base.regex import regex
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers import scheduler_of
from pooldocs.site.plain_tests.walks import Lines, snippet_of
from pooldocs.tutorial import Run, Save, Scope, is_taken
from pooldocs.tutorial.steps import NEXT_BLOCK

_LEAVES_THE_JOB = regex(r"\s*(?:exit|logout)\s*(?:#.*)?")
_TYPED_AT_ONCE = 1000  # characters; a terminal takes only a few thousand on one line


def _lines(step: Run) -> Lines:
    return list(zip(step.snippet.page_lines, step.snippet.text.split("\n"), strict=False))


def _saving(step: Save) -> Lines:
    """Return the lines that save a file at a prompt. It is typed in base64, so that no tab or `!` is obeyed."""
    file = shlex.quote(f"./{step.snippet.name}")
    pieces = textwrap.wrap(base64.b64encode(step.snippet.text.encode()).decode(), _TYPED_AT_ONCE)
    commands = [f'mkdir -p "$(dirname {file})" && : >{file}', *(f"base64 -d <<<{each} >>{file}" for each in pieces)]
    return [(step.line, command) for command in [*commands, *([f"chmod +x {file}"] * step.snippet.executable)]]


def _opener_end(step: Save | Run, pool: Pool) -> int | None:
    """Return how many of a step's lines reach to the end of a command that opens an interactive job, if it has one."""
    if isinstance(step, Save) or not (end := scheduler_of(pool).shell_opened_at(pool.spelt_out(step.snippet.text))):
        return None
    lines = _lines(step)
    while end < len(lines) and lines[end - 1][1].endswith("\\"):
        end += 1
    return end


def _exit_in(lines: Lines) -> int | None:
    return next((index for index, (_, line) in enumerate(lines) if _LEAVES_THE_JOB.fullmatch(line)), None)


def _cut_at_exit(step: Run, start: int, later: list[Save | Run], pool: Pool) -> tuple[Run, bool]:
    """Return a step up to where it leaves the job after `start` lines, and whether it does. The rest goes to `later`.

    It leaves the job at `exit`, or to open the next one."""
    lines = _lines(step)
    found = _exit_in(lines[start:])
    inside = "\n".join(line for _, line in lines[start:][:found])
    if opens_at := scheduler_of(pool).shell_opened_at(pool.spelt_out(inside)):
        before, rest = lines[: start + opens_at - 1], lines[start + opens_at - 1 :]
    elif found is None:
        return step, False
    else:
        before, rest = lines[: start + found], lines[start + found + 1 :]
    if any(line.strip() for _, line in rest):
        later.insert(0, replace(step, snippet=snippet_of(rest, step.file), line=rest[0][0], after=None))
        step = replace(step, expect=(), exit=0)  # those are for the end of the block
    return replace(step, snippet=snippet_of(before or [(step.line, "")], step.file)), True


def _session(opener: Run, end: int, later: list[Save | Run], pool: Pool, scope: Scope) -> Iterator[Run]:
    """Take a job's steps out of `later`, up to `exit` or the next interactive job. Those that are skipped come last."""
    opener, has_left = _cut_at_exit(opener, end, later, pool)
    typed, blocks, skipped = _lines(opener)[end:], [], []
    while later and not has_left:
        if isinstance(step := later.pop(0), Save):
            typed += _saving(step)
            continue
        if (opens_at := _opener_end(step, pool)) and _exit_in(_lines(step)[:opens_at]) is None:
            later.insert(0, step)
            break
        step, has_left = _cut_at_exit(step, 0, later, pool)
        if is_taken(step, scope):
            blocks.append(step)
            typed += [(step.line, f"{NEXT_BLOCK} {step.exit}"), *_lines(step)]
        else:
            skipped.append(step)
    typed += [(opener.line, f"{NEXT_BLOCK} 0")] * bool(blocks and blocks[-1].exit)
    yield replace(
        opener,
        snippet=snippet_of(_lines(opener)[:end], opener.file),
        typed=snippet_of([*typed, (opener.line, "exit")], opener.file),
        blocks=tuple(blocks),
        timeout=sum(each.timeout for each in (opener, *blocks)),
    )
    yield from skipped


def with_sessions(steps: list[Save | Run], pool: Pool, scope: Scope) -> Iterator[Save | Run]:
    later = list(steps)
    while later:
        end = _opener_end(step := later.pop(0), pool)
        yield from _session(step, end, later, pool, scope) if end and isinstance(step, Run) else [step]
