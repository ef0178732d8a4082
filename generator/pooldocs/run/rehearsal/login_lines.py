"""Makes the pool's `login_lines` work, and makes them necessary: they bring the scheduler's commands."""

import shlex

from pooldocs.languages.shell import paths
from pooldocs.languages.shell.commands import commands_in
from pooldocs.pool.inventory import Pool
from pooldocs.run.rehearsal import modules
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.sandbox import HOME
from pooldocs.schedulers import scheduler_of
from pooldocs.tutorial.records import STAND_IN_FOLDER

_FOLDER = f"/var/lib{STAND_IN_FOLDER}scheduler"  # the scheduler's commands are moved here


def _commands(pool: Pool) -> list[list[str]]:
    commands = commands_in("\n".join(pool.login_lines))
    return [[word.text for word in command.words if not word.text.startswith("-")] for command in commands]


def loaded_modules(pool: Pool) -> list[str]:
    names = []
    for words in _commands(pool):
        match words:
            case ["module" | "ml", "load" | "add", *loaded]:
                names += loaded
            case ["ml", first, *others] if first not in ("purge", "reset", "restore", "unload", "use"):
                names += [first, *others]
    return names


def _sourced_files(pool: Pool) -> list[str]:
    """Return the files that the lines read by their whole path. The rehearsal writes /etc/profile itself."""
    named = (paths.comparable(words[1]) for words in _commands(pool) if words[1:] and words[0] in ("source", "."))
    files = (path.replace("${HOME}", HOME) for path in named)
    return [path for path in files if path.startswith("/") and "$" not in path and path != "/etc/profile"]


def provide(pool: Pool) -> Provision:
    provision = Provision(files=dict.fromkeys(_sourced_files(pool), f'export PATH="{_FOLDER}:$PATH"\n'))
    if modules.LOADS.search("\n".join(pool.login_lines)):
        provision.add(modules.adding_to_path(loaded_modules(pool), _FOLDER))
    return provision


def hiding_command(pool: Pool) -> str:
    """Return the command that takes the scheduler's commands off the login host's PATH, if the lines bring them."""
    moved = shlex.join(f"/usr/bin/{program}" for program in scheduler_of(pool).COMMANDS)
    return f"mkdir -p {_FOLDER}\nmv {moved} {_FOLDER}" if loaded_modules(pool) or _sourced_files(pool) else ""
