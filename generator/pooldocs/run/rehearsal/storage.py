"""Provides the storage areas, and the users' own folders of environments, at the paths that the inventory gives."""

import re
import shlex

from pooldocs.languages.shell import paths
from pooldocs.pool.inventory import Pool
from pooldocs.run.rehearsal.provision import Provision
from pooldocs.run.rehearsal.sandbox import HOME, SHARED, USER

JOB_FOLDERS = "/etc/pooldocs/job-folders.sh"  # a scheduler's task prolog reads this
# All machines see /home anyway, /tmp is each one's own, and a mount would hide the system's files in the others.
_NOT_MOUNTED = re.compile(r"|/opt|/var|/usr/local|/usr|/(home|tmp|etc)(/.*)?")
_SANDBOX_VARIABLE = re.compile(r"PATH|LD_.*|SHELL|BASH_ENV|MODULEPATH|LMOD_.*|SLURM_CONF.*|CONDOR_CONFIG")
_ALREADY_SET = {"HOME": HOME, "USER": USER, "LOGNAME": USER}


def _lasting_paths(pool: Pool) -> list[str]:
    areas = [area.path for area in pool.storage.values() if not area.per_job]
    return areas + [env.launch.place for env in pool.environments if env.launch.own]


def _variables(pool: Pool) -> dict[str, str]:
    """Return the site's variables, and invent a value for each other one in a path.

    One that begins a path, such as `$SCRATCH`, is a shared folder."""
    stated = {name: value for name, value in pool.variables.items() if not _SANDBOX_VARIABLE.fullmatch(name)}
    values: dict[str, str] = {}
    for path in [*_lasting_paths(pool), *stated.values()]:
        for found in paths.VARIABLE.finditer(path):
            name = found[1] or found[2]
            values.setdefault(name, name.lower() if found.start() else f"{SHARED}/{name.lower()}")
    values = {name: value for name, value in values.items() if not _SANDBOX_VARIABLE.fullmatch(name)} | _ALREADY_SET
    for name, value in stated.items():
        values[name] = _filled(value, values)
    return values | _ALREADY_SET


def _filled(path: str, values: dict[str, str]) -> str:
    return paths.VARIABLE.sub(lambda found: values.get(found[1] or found[2], "/tmp"), re.sub("^~", HOME, path))


def real_path(path: str, pool: Pool) -> str:
    return _filled(path, _variables(pool))


def folders(pool: Pool) -> list[str]:
    """Return the areas, and for an environment such as `/scratch/$USER/env` the folder above its first variable."""
    areas = [real_path(area.path, pool) for area in pool.storage.values() if not area.per_job]
    own = (env.launch.place for env in pool.environments if env.launch.own)
    return areas + [place.partition("$")[0].rpartition("/")[0] for place in own if place.startswith("/")]


def shared_folders(pool: Pool) -> list[str]:
    """Return the folders that each machine of the pool must mount."""
    return [folder for folder in folders(pool) if not _NOT_MOUNTED.fullmatch(folder)]


def making_command(pool: Pool) -> str:
    mounted = shared_folders(pool)
    made = [f"{SHARED}{folder}" if folder in mounted else folder for folder in folders(pool) if folder]
    return f"mkdir -p {shlex.join([SHARED, *made])}"


def _job_folder_lines(path: str) -> str:
    """Return the lines of a task prolog that make a job's own folder, and that set a variable such as `$TMPDIR`."""
    lines = []
    if (found := paths.VARIABLE.match(path)) and (name := found[1] or found[2]) not in _ALREADY_SET:
        lines += [f"{name}=/tmp/job-$SLURM_JOB_ID", f'echo "export {name}=${name}"']
    return "".join(f"{line}\n" for line in [*lines, f"mkdir -p {paths.as_word(path)}"])


def provide(pool: Pool) -> Provision:
    values = _variables(pool).items()
    variables = [f"export {name}={shlex.quote(value)}" for name, value in values if name not in _ALREADY_SET]
    per_job = "".join(_job_folder_lines(area.path) for area in pool.storage.values() if area.per_job)
    return Provision(files={JOB_FOLDERS: per_job}, variables=variables)
