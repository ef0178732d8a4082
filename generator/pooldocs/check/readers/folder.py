"""The files beside a page or script, which its examples may start or submit."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pooldocs.base.files import MAX_SNIPPET, read_text
from pooldocs.base.findings import BadInput


class Folder(Mapping[str, str]):
    """The text of each file in or below a folder, by relative path. A file is read when it is first asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._texts: dict[str, str | None] = {}

    @cached_property
    def _names(self) -> frozenset[str]:
        with suppress(OSError):
            return frozenset(entry.name for entry in os.scandir(self._path))
        return frozenset()

    def _read(self, name: str) -> str | None:
        file = self._path / name
        with suppress(BadInput, OSError):
            if file.is_file() and file.resolve().is_relative_to(self._path.resolve()):
                return read_text(file, name, MAX_SNIPPET)
        return None

    def __getitem__(self, name: str) -> str:
        if name not in self._texts and name.partition("/")[0] in self._names:
            self._texts[name] = self._read(name)
        if (text := self._texts.get(name)) is None:
            raise KeyError(name)
        return text

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._names if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
