"""A pool's storage areas, with their quotas and purge times as people type them."""

import re
from collections.abc import Mapping
from typing import Annotated

from pooldocs.base.regex import regex
from pooldocs.languages.shell import paths
from pooldocs.languages.values import ShellPath, Written
from pooldocs.pool.inventory.entry import REQUIRED, Entry, Parser, key
from pooldocs.pool.inventory.fields import Switch

_NO_LIMIT = ("unlimited", "no limit", "none", "never", "no", "false")
_SIZE = regex(r"(\d{1,3}(?:[,_ ]\d{3}){1,3}|\d{1,12}(?:\.\d{1,6})?) ?([kmgtp])(i?)(?:b|bytes?)?")
_PERIOD = regex(r"(\d{1,5}) ?(h|hours?|d|days?|w|weeks?|months?|y|years?)")
_PERIODS = {"h": "hour", "d": "day", "w": "week", "m": "month", "y": "year"}


def _quota(text: str) -> str:
    """Return a size in its own unit and the usual spelling: `1.5T` becomes `1.5 TB`."""
    text = " ".join(text.lower().split())
    if text in _NO_LIMIT:
        return "unlimited"
    if not (found := _SIZE.fullmatch(text)):
        raise ValueError("Write a size with its unit, such as `50 GB` or `1.5 TiB`, or `unlimited`.")
    return f"{re.sub('[_ ]', ',', found[1])} {found[2].upper()}{found[3]}B"


def _purge(text: str) -> str:
    """Return a period in its own unit and the usual spelling: `90d` becomes `90 days`."""
    text = " ".join(text.lower().split())
    if text in _NO_LIMIT:
        return "never"
    if not ((found := _PERIOD.fullmatch(text)) and int(found[1])):
        raise ValueError("Write a time with its unit, such as `90 days`, `6 weeks` or `3 months`, or `never`.")
    return f"{int(found[1])} {_PERIODS[found[2][0]]}{'s' if int(found[1]) > 1 else ''}"


def _area_path(text: str) -> str:
    path = text.strip().rstrip("/")
    begins_well = path == "~" or path.startswith(("/", "~/")) or paths.VARIABLE.match(path)
    if not (begins_well and path.isprintable() and len(path) <= 4096):
        raise ValueError('Write an absolute path such as `/scratch/$USER`, a variable such as `$TMPDIR`, or `"~"`.')
    return ShellPath(path)


class StorageEntry(Entry):
    path: Annotated[str, Parser(_area_path)] = key(
        REQUIRED,
        "It may begin with `~`, and may hold variables.",
        if_empty='Fill it in. For the home folder write "~" in quotes, since YAML reads a bare ~ as empty.',
    )
    quota: Annotated[str, Parser(_quota)] | None = key(None, "A size, or `unlimited`.")
    backup: Switch | None = key(None, "Whether its files are backed up.")
    purge: Annotated[str, Parser(_purge)] | None = key(None, "The age at which its files are deleted, or `never`.")
    work: Switch = key(False, "Users keep the files of their jobs here.")
    per_job: Switch = key(False, "It exists only while a job runs.")

    @property
    def word(self) -> Written:
        """Its path as one shell word."""
        return Written(paths.as_word(self.path), "shell")

    @property
    def is_home(self) -> bool:
        return paths.comparable(self.path) in ("${HOME}", "/home/${USER}")

    @property
    def is_purged(self) -> bool:
        return self.purge not in (None, "never")

    @property
    def when_deleted(self) -> str | None:
        """When its files are deleted, in words, or None if the inventory does not say."""
        if self.per_job:
            return "when the job ends"
        return f"after {self.purge}" if self.is_purged else self.purge

    def is_entered_by(self, line: str) -> bool:
        """Tell whether a line is nothing but a `cd` to this area, with or without quotes."""
        command, _, folder = re.sub("[\"']", "", line).strip().partition(" ")
        return command == "cd" and paths.comparable(folder.strip()) == paths.comparable(self.path)


def work_area_of(areas: Mapping[str, StorageEntry]) -> StorageEntry | None:
    """Return the first area in which users work, unless that is simply the home folder."""
    return next((area for area in areas.values() if area.work and not (area.per_job or area.is_home)), None)
