"""Remembers on disk in which texts a check found nothing, so that the next build checks only what has changed."""

import hashlib
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from pooldocs.base.files import cache_folder, files_below, write_atomically
from pooldocs.base.findings import BadInput, Finding

_MOST_KEPT = 20_000


@cache
def _program() -> list[tuple[int, int]]:
    """Return something that changes with each file of pooldocs, and whenever a package is installed beside it."""
    package = Path(__file__).parent.parent
    paths = [Path(sysconfig.get_path("purelib")), *(package / name for name in files_below(package))]
    return [(status.st_ctime_ns, status.st_size) for status in map(Path.stat, filter(Path.exists, paths))]


def _digest(value: object) -> bytes:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32].encode()


class Passed:
    """`facts` is whatever all the checks depend on. Findings are never stored, so they are always made afresh."""

    def __init__(self, facts: object) -> None:
        self._facts, self._file = _digest((_program(), facts)), cache_folder() / "passed-checks"
        self._earlier, self._new = set(self._stored()), list[bytes]()

    def _stored(self) -> list[bytes]:
        with suppress(OSError):
            return self._file.read_bytes().split()
        return []

    def unless_passed(self, content: object, check: Callable[[], list[Finding]]) -> list[Finding]:
        """Run the check, unless it has passed before. `repr(content)` must show all else that it depends on."""
        digest = _digest((self._facts, content))
        if digest in self._earlier:
            return []
        if not (findings := check()):
            self._new.append(digest)
        return findings

    def save(self) -> None:
        if self._new:
            with suppress(BadInput):  # the next build is only slower
                write_atomically(self._file, b"\n".join([*self._stored(), *self._new][-_MOST_KEPT:]))
