"""Reads what a wheel, an environment or an image holds, without importing or running any of it."""

import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import printable
from pooldocs.pool.catalog import Build
from pooldocs.pool.compat.installed import files as sources
from pooldocs.pool.compat.installed import sif
from pooldocs.pool.compat.installed.binaries import ELF_MAGIC, Binary, Damaged, read_binary
from pooldocs.pool.compat.installed.file_owners import Owner, Owners, text_of
from pooldocs.pool.compat.installed.files import File, Files, TooLarge
from pooldocs.pool.compat.installed.frameworks import TORCH_LIST, LibraryFile, builds_in, torch_folder
from pooldocs.pool.compat.installed.locations import Installation, NotHere, installation_of
from pooldocs.pool.inventory import Environment

_LIBRARY = regex(r"(?s).+\.so(?:\.[\d.]+)?")
_LINKER_SCRIPT = re.compile(rb"\s*(?:/\*|INPUT|GROUP|OUTPUT_FORMAT)")  # a linker script is named like a library


@dataclass
class InstalledSoftware:
    libraries: list[LibraryFile] = field(default_factory=list)  # the libraries with GPU code, and the damaged ones
    builds: list[Build] = field(default_factory=list)  # the frameworks' builds
    packages: dict[str, Owner] = field(default_factory=dict)
    archs: Counter[str] = field(default_factory=Counter)  # how many binaries are for each processor
    python_version: str | None = None

    @property
    def arch(self) -> str | None:
        return max(self.archs, key=self.archs.__getitem__, default=None)

    def lacks(self, env: Environment) -> list[Build]:
        """Return the environment's pins of which no version is installed."""
        found = {build.framework for build in self.builds}
        return [build for build in env.builds if build.framework not in found]

    @property
    def damage(self) -> list[Finding]:
        fix = "Its GPU code is not known. Install it again."
        damaged = (library for library in self.libraries if library.damage)
        return [Finding(Code.DAMAGED_LIBRARY, printable(each.file), 1, f"This {each.damage}.", fix) for each in damaged]


def _binary(path: str, file: File) -> Binary:
    """Read a file's GPU code. Only a file named like a library, or an unreadable folder, can raise Damaged."""
    name = posixpath.basename(path)
    if _LIBRARY.fullmatch(name) or path.endswith("/"):
        if _LINKER_SCRIPT.match(file.head(64)) or name.startswith("._"):
            return Binary()
        with file.opened() as opened:
            return read_binary(opened)
    with suppress(Damaged):  # programs are often packed or stripped beyond reading
        if "." not in name and file.head(len(ELF_MAGIC)) == ELF_MAGIC:
            with file.opened() as opened:
                return read_binary(opened)
    return Binary()


def _without_conda_downloads(files: Files) -> Files:
    prefixes = {path.partition("/conda-meta/")[0] for path in files if "/conda-meta/" in path}
    downloads = tuple(f"{prefix}/pkgs/" for prefix in prefixes)
    return {path: file for path, file in files.items() if not path.startswith(downloads)}


def _in_import_order(files: Files) -> Files:
    """Sort an image's files so that those of the first Python on its PATH come first. It may hold several."""
    scripts = "\n".join(text_of(files, path) for path in sorted(files) if path.startswith("/.singularity.d/env/"))
    settings = re.findall(r"""(?m)^\s*(?:export )?PATH=["']?(/[^\s"']+)""", scripts)
    prefixes = [posixpath.dirname(folder) for setting in reversed(settings) for folder in setting.split(":")]
    libraries = list(dict.fromkeys(f"{prefix}/lib" for prefix in prefixes if prefix))

    def rank(path: str) -> int:
        return next((number for number, folder in enumerate(libraries) if path.startswith(folder)), len(libraries))

    return {path: files[path] for path in sorted(files, key=rank)}


def _read(files: Files, top: str) -> InstalledSoftware:
    owners, torch = Owners(files), torch_folder(files)
    contents = InstalledSoftware(packages=owners.packages)
    for path, file in files.items():
        if posixpath.basename(path) == TORCH_LIST:
            continue  # it has no GPU code, only the list of it
        try:
            binary, damage = _binary(path, file), ""
        except Damaged as problem:
            binary, damage = Binary(), str(problem)
        if binary.arch:
            contents.archs[binary.arch] += 1
        if binary.counts or damage:
            owner = owners.of(path)
            package = "torch" if torch and path.startswith(f"{torch}/") else owner.name
            shown = path.removeprefix(f"{owner.folder}/" if owner.folder.endswith("-packages") else top)
            contents.libraries.append(
                LibraryFile(package, owner.version, shown, binary, damage, owners.is_hidden(owner))
            )
    contents.builds = builds_in(files, [each for each in contents.libraries if not each.is_hidden], owners.packages)
    folders = [torch or "", *(owner.folder for owner in owners.packages.values())]
    python = re.search(r"/python(3\.\d+)t?/", "\n".join(folders))
    contents.python_version = python[1] if python else None
    return contents


@contextmanager
def _files_at(place: Installation) -> Iterator[Files]:
    path = place.path
    if place.folders:
        yield sources.in_folders(place.folders)
    elif path.is_dir():
        yield _in_import_order(sources.in_folder_image(path))
    elif sif.is_image(sources.OnDisk(str(path)).head(64)) or path.suffix.lower() == ".sif":
        with sources.in_sif(path) as files:
            yield _in_import_order(files)
    elif path.suffix.lower() == ".whl":
        with sources.in_wheel(path) as files:
            yield files
    else:
        yield {f"/{path.name}": sources.OnDisk(str(path))}


def read_contents(place: Installation) -> InstalledSoftware:
    """Read an installation, or raise BadInput."""
    shown, is_prefix = str(place.path), place.folders and place.path.is_dir()
    try:
        if not (place.path.is_dir() or place.path.is_file() or place.folders):
            raise ValueError("there is no such file or folder")
        with _files_at(place) as files:
            contents = _read(_without_conda_downloads(files), f"{place.path}/" if is_prefix else "/")
        if not (contents.packages or contents.builds or contents.archs or contents.libraries or place.python):
            raise ValueError("it has no package and no library")
    except TooLarge as problem:
        raise BadInput(Finding(Code.LIMIT, shown, 1, f"This holds {problem}.", "Name a part of it.")) from None
    except (OSError, ValueError, NotImplementedError, Damaged, zipfile.BadZipFile) as problem:
        cause = str(problem)
        if isinstance(problem, OSError):
            cause = f"{problem.strerror}: {problem.filename or 'a temporary file'}"
        fix = "Name a whole Linux wheel, a library, an image, or the interpreter or folder of an environment."
        raise BadInput(Finding(Code.NO_TORCH, shown, 1, f"Cannot read what is installed here: {cause}.", fix)) from None
    if tag := re.search(r"-cp3(\d+)-cp3.*\.whl$", place.path.name):
        contents.python_version = f"3.{tag[1]}"
    return contents


def read_environment(env: Environment) -> tuple[Installation, InstalledSoftware]:
    """Find and read an environment. Raises NotHere if this machine lacks it, and BadInput if it is unreadable."""
    place = installation_of(env)
    if place.python and not place.folders:
        raise NotHere(f"{place.python} has no folder of packages")
    contents = read_contents(place)
    if place.is_system_python and (contents.lacks(env) or not env.builds):
        raise NotHere(f"this machine's own {place.python} is not taken for it")
    return place, contents
