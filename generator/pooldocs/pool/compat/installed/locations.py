"""Finds where an environment's files are on this machine."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pooldocs.base.regex import regex
from pooldocs.pool.inventory import Environment

_LOAD_LIMIT = 120
SYSTEM = (Path("/"), Path("/usr"), Path("/usr/local"))

_SYSTEM_FOLDER = regex(r"/|/usr(?:/local)?(?:/lib(?:64)?(?:/[\w-]+-linux-gnu)?)?")


class NotHere(Exception):
    """An environment is not on this machine. The message says why."""


@dataclass(frozen=True)
class Installation:
    """A Python environment has `folders`. A wheel, a library or an image has only its `path`."""

    path: Path
    folders: tuple[Path, ...] = ()  # the folders of packages and libraries, in the order in which they are searched
    python: Path | None = None
    variables: Mapping[str, str] = field(default_factory=dict)  # what its modules set, or add to a variable

    @property
    def is_system_python(self) -> bool:
        """Whether it is this machine's system Python, which need not be the one that the workers have."""
        return self.python is not None and self.python.parent.parent in SYSTEM and not self.variables


def _lines_of(path: Path) -> list[str]:
    with suppress(OSError):
        if path.is_file():
            return path.read_text(errors="replace").splitlines()
    return []


def venv_settings(prefix: Path) -> dict[str, str]:
    pairs = (line.partition("=") for line in _lines_of(prefix / "pyvenv.cfg"))
    return {key.strip(): value.strip() for key, _, value in pairs}


def _sites(prefix: Path, python: Path | None) -> Iterator[Path]:
    """Yield a prefix's folders of packages, and the folders that their `.pth` files name."""
    names = [python.name, python.resolve().name] if python else []
    versions = [name for name in names if re.fullmatch(r"python3\.\d+t?", name)]
    for version in (*versions, "python3*"):
        patterns = [f"local/lib*/{version}/*-packages"] if prefix in SYSTEM else []
        patterns += [f"lib*/{version}/*-packages", "lib/python3/dist-packages"]
        if sites := [site for pattern in patterns for site in sorted(prefix.glob(pattern), reverse=True)]:
            break
    for site in sites:
        yield site
        for pointer in sorted(site.glob("*.pth")):
            yield from (site / line for line in _lines_of(pointer) if line and not line.startswith(("#", "import")))


def _folders_of(prefix: Path, python: Path | None) -> Iterator[Path]:
    yield from _sites(prefix, python)
    settings = venv_settings(prefix)
    if settings.get("include-system-site-packages", "").lower() == "true" and settings.get("home"):
        yield from _sites(Path(settings["home"]).parent, python)
    if (prefix / "conda-meta").is_dir():
        yield from (prefix / name for name in ("lib", "targets", "conda-meta"))


def _distinct(folders: Iterable[Path]) -> tuple[Path, ...]:
    """Return the folders that exist, without repeats such as a venv's `lib64`, and without the system's libraries."""
    real = (folder.resolve() for folder in folders if os.path.isdir(folder))  # noqa: PTH112
    return tuple(folder for folder in dict.fromkeys(real) if not _SYSTEM_FOLDER.fullmatch(str(folder)))


def listed_in(variables: Mapping[str, str], name: str) -> list[Path]:
    return [Path(folder) for folder in variables.get(name, "").split(":") if folder.startswith("/")]


def _python_installation(path: Path, prefix: Path, python: Path | None, variables: Mapping[str, str]) -> Installation:
    """Describe a Python environment. The prefix is taken as given, since a venv's interpreter links out of it."""
    folders = [*listed_in(variables, "PYTHONPATH"), *_folders_of(prefix, python)]
    # EasyBuild uses this so that a venv's packages still come first
    for other in listed_in(variables, "EBPYTHONPREFIXES"):
        folders += _sites(other, python)
    folders += listed_in(variables, "LD_LIBRARY_PATH")
    return Installation(path, _distinct(folders), python, variables)


def _prefix_of(python: Path) -> Path:
    """Return a Python's prefix. A lone link, such as `/usr/local/bin/python`, gets the prefix of its target."""
    prefix = python.parent.parent
    is_its_own = venv_settings(prefix) or any(prefix.glob("lib*/python3*/*-packages"))
    return prefix if is_its_own or not python.is_symlink() else python.resolve().parent.parent


def installation_at(path: Path) -> Installation:
    """Describe what is at a path: a wheel, a library, an image, an interpreter or any folder."""
    path = Path(os.path.abspath(path))  # noqa: PTH100
    if re.fullmatch(r"(?:python|pypy)[\d.]*t?", path.name) and os.path.lexists(path) and not path.is_dir():
        return _python_installation(path, _prefix_of(path), path, {})
    is_image = (path / ".singularity.d").is_dir() or ((path / "etc").is_dir() and (path / "usr").is_dir())
    if not path.is_dir() or (is_image and not (path / "conda-meta").is_dir()):
        return Installation(path)
    if venv_settings(path) or (path / "conda-meta").is_dir():
        return _python_installation(path, path, path / "bin/python", {})
    return Installation(path.resolve(), (path.resolve(),))


def is_list_of_folders(variable: str) -> bool:
    return variable.endswith(("PATH", "PREFIXES"))


def _added(before: str, after: str) -> str:
    old = before.split(":")
    return ":".join(part for part in after.split(":") if part not in old)


def variables_set_by(modules: tuple[str, ...]) -> dict[str, str]:
    """Load modules with the site's own `module` command, and return the variables that this changes."""
    script = Path(__file__).with_name("load_modules.sh")
    try:
        done = subprocess.run(
            ["bash", script, *modules], stdin=subprocess.DEVNULL, capture_output=True, timeout=_LOAD_LIMIT
        )
    except subprocess.TimeoutExpired:
        raise NotHere(f"`module load` did not end within {_LOAD_LIMIT} seconds") from None
    if done.returncode == 127:
        raise NotHere("this machine has no `module` command")
    if done.returncode:
        complaint = " ".join(done.stderr.decode(errors="replace").split())[:200]
        raise NotHere(f"`module load` fails here ({complaint})")
    before, after = (
        dict(setting.partition("=")[::2] for setting in os.fsdecode(listing).split("\0"))
        for listing in done.stdout.split(b"\0\0", 1)
    )
    changed = {name: value for name, value in after.items() if value != before.get(name, "")}
    for name in filter(is_list_of_folders, changed):
        changed[name] = _added(before.get(name, ""), changed[name])
    return changed


def _conda_named(name: str, variables: Mapping[str, str]) -> Path:
    """Find a conda environment by name. Home folders are not searched, as the name means one that all users share."""
    settings = {**os.environ, **variables}
    path = f"{variables.get('PATH', '')}:{os.environ.get('PATH', '')}"
    programs = filter(None, [variables.get("CONDA_EXE"), shutil.which("conda", path=path), settings.get("CONDA_EXE")])
    bases = [Path(program).resolve().parent.parent for program in programs]
    parents = [*listed_in(settings, "CONDA_ENVS_PATH"), *listed_in(settings, "CONDA_ENVS_DIRS")]
    candidates = (
        bases if name == "base" else [parent / name for parent in (*parents, *(base / "envs" for base in bases))]
    )
    for candidate in candidates:
        if (candidate / "conda-meta").is_dir():
            return candidate
    raise NotHere(f"no conda on this machine has an environment {name}. Give its folder")


def _module_installation(variables: Mapping[str, str]) -> Installation:
    pythons = (folder / name for folder in listed_in(variables, "PATH") for name in ("python", "python3"))
    python = next(filter(Path.is_file, pythons), Path("/usr/bin/python3"))
    place = _python_installation(python, _prefix_of(python), python, variables)
    if python.parent.parent in SYSTEM and not {"PYTHONPATH", "EBPYTHONPREFIXES"} & set(variables):
        raise NotHere("its modules add no Python, and no folder of packages")
    return place


def installation_of(env: Environment) -> Installation:
    """Find an environment on this machine, or raise NotHere."""
    launch = env.launch
    if launch.own:
        raise NotHere("each user has their own")
    path, is_path = Path(launch.place), launch.place.startswith("/")
    if (is_path or launch.kind == "image") and not os.path.lexists(path):
        raise NotHere(f"{launch.place} is not on this machine")
    if launch.kind == "image":
        return Installation(path)
    try:
        variables = variables_set_by(launch.modules) if launch.modules else {}
    except NotHere:
        if not is_path:
            raise
        variables = {}  # the folder is enough to read it
    if launch.kind == "modules":
        return _module_installation(variables)
    if launch.kind == "python":
        return _python_installation(path, _prefix_of(path), path, variables)
    prefix = path if is_path else _conda_named(launch.place, variables)
    return _python_installation(prefix, prefix, prefix / "bin/python", variables)
