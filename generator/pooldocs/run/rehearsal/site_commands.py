"""Finds the programs that a test's steps start, and the modules that they load."""

import re
from collections.abc import Iterable, Iterator

from pooldocs.base.wording import is_slip
from pooldocs.languages.shell.commands import commands_in
from pooldocs.pool.inventory import Pool
from pooldocs.pool.modules import module_command
from pooldocs.pool.modules.listing import NAME
from pooldocs.schedulers import scheduler_of
from pooldocs.tutorial import Walk

_PROGRAM = re.compile(r"[A-Za-z][\w.+-]{0,63}", re.ASCII)
_BEFORE_A_PROGRAM = re.compile(r"if|then|else|elif|do|while|until|[!{]|\w+=.*", re.DOTALL)
_STARTS_OTHERS = re.compile(
    r"srun|salloc|sbatch|mpirun|mpiexec|exec|time|env|nohup|nice|stdbuf|timeout|xargs|which|type|command|apptainer"
    r"|singularity|(?:ba)?sh|nsys|ncu"
)
# A word that differs from one of these by a slip of the fingers is taken for a mistake, and not for a site's program.
_EVERYDAY = """module echo printf export declare source mkdir chmod basename dirname hostname sleep python python3
nvidia-smi nvcc"""
_DEEPEST = 3  # here-documents inside one another


def _commands(text: str, depth: int = 0) -> Iterator[list[str]]:
    """Yield the words of each command, also inside here-documents and in the strings that start another shell."""
    for command in commands_in(text):
        words = [word.text for word in command.words]
        while words and _BEFORE_A_PROGRAM.fullmatch(words[0]):
            del words[0]
        if not words:
            continue
        yield words
        inner = [word.removeprefix("--wrap=") for word in words if " " in word and _STARTS_OTHERS.fullmatch(words[0])]
        for script in (*inner, *([command.document.text] if command.document else ())) if depth < _DEEPEST else ():
            yield from _commands(script, depth + 1)


def _commands_of(walks: Iterable[Walk]) -> Iterator[list[str]]:
    for walk in walks:
        for script in walk.lesson_scripts:
            yield from _commands(walk.pool.spelt_out(script))


def programs_in(walks: Iterable[Walk]) -> list[str]:
    """Return each word that may be started as a program. After a command such as `srun`, that may be any word."""
    started = (words if _STARTS_OTHERS.fullmatch(words[0]) else words[:1] for words in _commands_of(walks))
    return list(dict.fromkeys(word for words in started for word in words if _PROGRAM.fullmatch(word)))


def modules_in(walks: Iterable[Walk]) -> list[str]:
    loaded = (name for command in filter(None, map(module_command, _commands_of(walks))) for name in command.loads)
    return list(dict.fromkeys(name for name in loaded if NAME.fullmatch(name) and ".." not in name))


def is_misspelt(word: str, pool: Pool) -> bool:
    programs = (name for env in pool.environments for name in env.programs)
    known = [*_EVERYDAY.split(), *scheduler_of(pool).COMMANDS, *pool.commands, *programs]
    return word not in (*known, "nvc", "nvc++") and any(is_slip(word, name) for name in known)
