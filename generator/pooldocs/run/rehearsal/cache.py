"""Folders in the user's cache that are made once, and are either whole or absent."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from pooldocs.base.files import cache_folder
from pooldocs.base.findings import NoAnswer


def digest(recipe: object) -> str:
    return hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]


def place_of(name: str, recipe: object) -> Path:
    return cache_folder() / f"{name}-{digest(recipe)}"


def cached(name: str, recipe: object, make: Callable[[Path], None]) -> Path:
    """`make` fills an empty folder, which gets its final name only when that has worked."""
    folder = place_of(name, recipe)
    if folder.is_dir():
        return folder
    partial = folder.with_name(f"{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_name(f"{folder.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.is_dir():
                shutil.rmtree(partial, ignore_errors=True)  # left by a run that was killed
                try:
                    partial.mkdir()
                    partial.chmod(0o755)
                    make(partial)
                    partial.rename(folder)
                finally:
                    shutil.rmtree(partial, ignore_errors=True)
    except OSError as problem:
        raise NoAnswer(
            f"Cannot fill {folder}: {problem.strerror}. Set XDG_CACHE_HOME to a folder with more room."
        ) from None
    return folder
