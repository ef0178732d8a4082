"""For a pool without a module list, makes a small one from the modules that its environments load."""

import re
from collections.abc import Sequence

from pooldocs.base.regex import regex
from pooldocs.pool.modules.listing import Module, ModuleList, module_family
from pooldocs.pool.modules.names import is_compiler_or_mpi

# As in PyTorch/2.1.2-foss-2023a. Such a module is in no hierarchy, and loads its compiler itself.
_NAMES_ITS_TOOLCHAIN = regex(r"/.*-(gcc(core)?|foss(cuda)?|gfbf|gompi|intel|iimpi)-\d", re.IGNORECASE)


def guessed_list(environments: Sequence[Sequence[str]]) -> ModuleList:
    """A module is taken to need each compiler, MPI library or stack that every environment loads before it."""
    needs: dict[str, list[str]] = {}
    for modules in environments:
        for position, name in enumerate(modules):
            before = [module_family(each) for each in modules[:position] if is_compiler_or_mpi(each)]
            shared = [family for family in needs.get(name, before) if family in before]
            needs[name] = [] if _NAMES_ITS_TOOLCHAIN.search(name) else shared
    return ModuleList.of(Module(name, after=(tuple(chain),) if chain else ()) for name, chain in needs.items())
