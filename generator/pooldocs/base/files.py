"""Reads text files, and locks and replaces files safely."""

import fcntl
import os
import posixpath
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding

MIB = 1024 * 1024
MAX_PAGE = 4 * MIB
MAX_SNIPPET = MIB
PAGE_ENDINGS = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")  # as in MkDocs


def cache_folder() -> Path:
    """Return the folder for files that can be made again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "pooldocs"


def files_below(root: Path, follow_links: bool = False) -> Iterator[str]:
    for folder, folders, names in os.walk(root, followlinks=follow_links):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        start = Path(folder).relative_to(root).as_posix()
        yield from (posixpath.normpath(f"{start}/{name}") for name in sorted(names))


def is_leftover(path: str) -> bool:
    """Tell whether the path is a hidden file or an editor's backup."""
    return "/." in f"/{path}" or path.endswith("~")


def read_text(path: Path, shown_as: str, limit: int = MAX_PAGE) -> str:
    """Return the text of a UTF-8 file, without a BOM and with plain line ends. `limit` counts characters."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as problem:
        message = f"Cannot read this file: {problem.strerror}."
        raise BadInput(Finding(Code.UNREADABLE, shown_as, 1, message, "Check its name and permissions.")) from None
    except UnicodeDecodeError as problem:
        line = problem.object.count(b"\n", 0, problem.start) + 1
        raise BadInput(
            Finding(Code.UNREADABLE, shown_as, line, "This is not UTF-8 text.", "Save it as UTF-8.")
        ) from None
    if len(text) > limit:
        message = f"This file is larger than the limit of {limit // MIB} MiB."
        raise BadInput(Finding(Code.LIMIT, shown_as, 1, message, "Check that it is the right file, or split it."))
    if "\0" in text:
        raise BadInput(
            Finding(Code.UNREADABLE, shown_as, 1, "This is not text: it holds NUL bytes.", "Save it as UTF-8.")
        )
    return text


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other process has locked this file. The lock is a file beside it, since that works on NFS."""
    target = path.resolve()
    lock = target.with_name(f".{target.name}.lock")
    while True:
        try:
            file = lock.open("a")
        except OSError as problem:
            raise _unwritable(path, problem) from None
        with file:
            with suppress(OSError):  # it may be another user's
                lock.chmod(0o666)
            with suppress(OSError):  # some network disks have no locks
                fcntl.flock(file, fcntl.LOCK_EX)
            if not _is_file_at(file.fileno(), lock):
                continue  # whoever had the lock has removed it
            try:
                yield
            finally:
                lock.unlink(missing_ok=True)
            return


def _is_file_at(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except OSError:
        return False


def _unwritable(path: Path, problem: OSError) -> BadInput:
    message = f"Cannot write this file: {problem.strerror}."
    return BadInput(Finding(Code.UNWRITABLE, str(path), 1, message, "The file is unchanged."))


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whenever the process dies. Links and modes are kept."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
            path.write_bytes(content)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as problem:
        raise _unwritable(path, problem) from None
