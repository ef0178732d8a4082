"""Each `module load` of an example or an environment must work on the cluster."""

import itertools
import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed
from pooldocs.check.jobs import Trace
from pooldocs.check.readers.transcripts import MODULE_ERROR
from pooldocs.check.tracing import Load, Start
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Pool
from pooldocs.pool.modules import Failure, ModuleCommand, ModuleState, module_family
from pooldocs.pool.modules.listing import natural_order
from pooldocs.pool.modules.names import is_compiler_or_mpi, nearest

_FRAMEWORK = regex("|".join(framework.name for framework in catalog.FRAMEWORKS), re.IGNORECASE)
_FOR_GPUS = regex(rf"{_FRAMEWORK.pattern}|cuda|cudnn|rocm|gpu", re.IGNORECASE)
_USUAL_SETUP = regex(r"(?:^/(?:etc|usr/share)/.*|\.?(?:bashrc|(?:bash_)?profile)|(?:conda|mamba|modules|lmod)\.sh)$")
_MAKES_MODULES = ("eb", "spack", "shpc")
_WRITES_FILES = ("cp", "mv", "ln", "install", "mkdir", "touch", "tee", "vi", "vim", "nano", "emacs")
_REDIRECTION = regex(r""" >>? *["']?([^\s"']+)""")
_FOLDER_OF_MODULES = regex(r"(?i)(?:^|/)\.?(?:my|own|private)?[-_]?module(?:s|[-_]?files)(?:/|$)")


def can_judge(pool: Pool) -> bool:
    return bool(pool.known_modules)


def _may_add_modules(start: Start) -> bool:
    """Return whether a command builds or writes modules, or reads a file that may run `module use`."""
    if start.program in ("source", "."):
        return len(start.words) > 1 and not _USUAL_SETUP.search(start.words[1])
    if start.program in _WRITES_FILES:
        return bool(_FOLDER_OF_MODULES.search(start.words[-1]))
    return start.program in _MAKES_MODULES


def _follows_other_modules(load: Load, trace: Trace) -> bool:
    """Return whether something before a load may have made modules available that the list does not have."""
    earlier = list(itertools.takewhile(lambda each: each is not trace, trace.all_traces))
    typed = [each for each in earlier if not each.example.is_script]
    starts = [start for each in typed for start in each.starts]
    starts += (start for start in trace.starts if start.file != load.file or start.line <= load.line)
    sets_path = "MODULEPATH" in load.before.variables or any("MODULEPATH=" in each.example.text for each in typed)
    written = (path for each in (*typed, trace) for path in _REDIRECTION.findall(each.example.text))
    return sets_path or any(map(_may_add_modules, starts)) or any(map(_FOLDER_OF_MODULES.search, written))


def _is_meant_otherwise(word: str, trace: Trace) -> bool:
    """Return whether a placeholder completes the word, or the page shows the error that loading it gives."""
    texts = (each.text for each in trace.context.examples if MODULE_ERROR.search(each.text))
    is_cut = f"{word}<" in trace.example.text and not word.endswith("/")
    return is_cut or any(f'"{word}"' in text or f"'{word}'" in text for text in texts)


def _gone(word: str, pool: Pool, file: str, line: int, who: str) -> Finding:
    modules, word = pool.known_modules, word.rstrip("/")
    close = nearest(modules, word)
    others = [module.name for module in reversed(modules.versions(module_family(close))) if module.name != close]
    fix = f"The nearest is {close}." if close else "No module has a similar name."
    fix += f" There {'are' if len(others) > 1 else 'is'} also {listed(others, most=4)}." if others else ""
    fix += f" If {word} is new, run `pooldocs sync --write`."
    message = f"{who} loads {word}, and pool {pool} has no such module."
    kind = "unknown-version" if module_family(word) in modules.folders else "unknown-name"
    is_sure = not modules.is_incomplete
    return Finding(Code.STALE_MODULE, file, line, message, fix, subject=word, kind=kind, fatal=is_sure)


def _out_of_reach(failure: Failure, pool: Pool, file: str, line: int, who: str) -> Finding:
    def in_full(names: tuple[str, ...]) -> list[str]:
        versions = {name: pool.known_modules.versions(name) for name in names}
        return [found[0].name if len(found) == 1 else name for name, found in versions.items()]

    first, *others = (" ".join(in_full(chain)) for chain in failure.needs)
    why = "must be loaded first" if pool.modules else "the inventory loads before it"
    message = f"{who} loads {failure.word} without {listed(in_full(failure.missing))}, which {why}."
    fix = f"Load {first} before it."
    fix += f" It also loads after {listed(others, 'or', most=4)}." if others else ""
    fix += "" if pool.modules else " If it loads alone, correct the inventory."
    return Finding(Code.MISSING_MODULE, file, line, message, fix, subject=failure.word)


def _probably_stale(word: str, load: Load, trace: Trace) -> Iterator[Finding]:
    """Without a list, only the versions of the environments are known, and most clusters have several more.

    So this reports another version of GPU software, and an older version of an application."""
    family = module_family(word).lower()
    versions = [module.name for module in trace.pool.known_modules if module.family.lower() == family]
    if not (versions and all("/" in name for name in versions) and re.search(r"/\d", word)):
        return
    loaded = {name for each in trace.loads for name in each.modules if module_family(name).lower() == family}
    is_choice = len(loaded) > 1
    is_application = not (is_compiler_or_mpi(word) or re.search("python|conda|forge", family))
    is_older = all(natural_order(word) < natural_order(name) for name in versions)
    matters = _FOR_GPUS.search(family) or _FRAMEWORK.search(trace.example.text) or (is_application and is_older)
    if matters and not is_choice:
        message = f"This loads {word}, and the inventory has another version."
        fix = f"Load {listed(versions, 'or')}. If {word} exists too, list the modules with `pooldocs sync --write`."
        yield Finding(Code.STALE_MODULE, load.file, load.line, message, fix, subject=word)


def check(trace: Trace) -> Iterator[Finding]:
    """A cluster without a list may have any module, so an example that may be meant for it is not held to a list."""
    pool = trace.pool
    failing = [(load, failure) for load in trace.loads for failure in load.failures]
    alike = (each for each in trace.context.pools_at(trace.example.line) if each.scheduler == pool.scheduler)
    if not failing or (pool.modules and not all(each.modules for each in alike)):
        return
    lacks_compiler = False  # which may have brought modules that the list does not have
    for load, failure in failing:
        if _follows_other_modules(load, trace) or _is_meant_otherwise(failure.word, trace):
            continue
        if lacks_compiler and module_family(failure.word) not in pool.known_modules.folders:
            continue
        lacks_compiler |= is_compiler_or_mpi(failure.word) and bool(pool.known_modules.marked["extends"])
        if failure.needs:
            yield _out_of_reach(failure, pool, load.file, load.line, "This")
        elif pool.modules:
            yield _gone(failure.word, pool, load.file, load.line, "This")
        else:
            yield from _probably_stale(failure.word, load, trace)


def check_environments(pool: Pool) -> Iterator[Finding]:
    for env in pool.environments if pool.modules else ():
        state = ModuleState.at_login(pool.known_modules)
        place = pool.file, pool.lines[f"environments.{env.name}.modules"], f"Environment {env.name}"
        for failure in state.after(ModuleCommand("load", loads=env.launch.modules))[1]:
            yield _out_of_reach(failure, pool, *place) if failure.needs else _gone(failure.word, pool, *place)
