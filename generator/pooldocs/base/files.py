"""Reading the files that people write, and replacing ours safely."""

import os
import secrets
import shutil
from pathlib import Path

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding

MIB = 1024 * 1024


def cache_folder() -> Path:
    """Holds only what can be made again."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "pooldocs"


def read_text(path: Path, shown_as: str, limit: int = 4 * MIB) -> str:
    """The text of a UTF-8 file, without a BOM and with plain line ends. `limit` counts characters."""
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


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whenever the process dies. Links and modes are kept."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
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
        message = f"Cannot write this file: {problem.strerror}."
        raise BadInput(Finding(Code.UNWRITABLE, str(path), 1, message, "The file is as it was.")) from None
