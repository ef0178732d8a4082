"""`about.access`: how a user reaches a pool, and where their files belong."""

from dataclasses import dataclass

from pooldocs.base.regex import regex
from pooldocs.languages.shell import paths
from pooldocs.languages.values import PLAIN, Written
from pooldocs.pool.inventory import Pool
from pooldocs.pool.inventory.launch import shell
from pooldocs.pool.inventory.storage import StorageEntry
from pooldocs.schedulers import can_work_at_home
from pooldocs.tutorial.steps import USER_PLACEHOLDER

_USER = regex(r"\$(?:USER|LOGNAME)\b|\$\{(?:USER|LOGNAME)\}")


@dataclass(frozen=True)
class Area:
    name: str
    path: str
    word: Written  # the path as one shell word
    quota: str | None
    purge: str | None
    backup: bool | None
    work: bool
    per_job: bool

    @property
    def is_purged(self) -> bool:
        return self.purge not in (None, "never")


@dataclass(frozen=True)
class Access:
    pool: Pool
    user = USER_PLACEHOLDER

    def _area(self, name: str, entry: StorageEntry) -> Area:
        is_work = entry is self.pool.work_area
        return Area(name, entry.path, entry.word, entry.quota, entry.purge, entry.backup, is_work, entry.per_job)

    @property
    def areas(self) -> list[Area]:
        return [self._area(name, entry) for name, entry in self.pool.storage.items()]

    @property
    def work(self) -> Area | None:
        return next((area for area in self.areas if area.work), None)

    @property
    def home(self) -> Area | None:
        return next((area for area in self.areas if self.pool.storage[area.name].is_home), None)

    @property
    def local(self) -> Area | None:
        return next((area for area in self.areas if area.per_job), None)

    @property
    def kept(self) -> Area | None:
        """The first area with a backup, apart from the home folder."""
        lasting = (area for area in self.areas if not (area.per_job or area.is_purged or area == self.home))
        return next((area for area in lasting if area.backup), None)

    @property
    def can_work_at_home(self) -> bool:
        return can_work_at_home(self.pool)

    def area_of(self, path: str) -> Area | None:
        """Return the innermost area that holds a path."""
        holding = (
            area for area in self.areas if f"{paths.comparable(path)}/".startswith(f"{paths.comparable(area.path)}/")
        )
        return max(holding, key=lambda area: len(paths.comparable(area.path)), default=None)

    @property
    def login(self) -> str | None:
        return f"{self.user}@{self.pool.login}" if self.pool.login else None

    @property
    def transfer_host(self) -> str | None:
        return self.pool.transfer or self.pool.login

    @property
    def transfer(self) -> str | None:
        return f"{self.user}@{self.transfer_host}" if self.transfer_host else None

    @property
    def login_lines(self) -> Written:
        return shell(*self.pool.login_lines)

    @property
    def _remote_work(self) -> str:
        """The work area's path for rsync and scp, which take a relative path from the home folder."""
        path = paths.comparable(self.work.path).removeprefix("${HOME}/") if self.work else ""
        return _USER.sub(self.user, path)

    @property
    def link(self) -> str | None:
        """The name of a link in the home folder to the work area, if the user's own computer cannot spell its path."""
        return f"{self.work.name}-link" if self.work and not PLAIN.fullmatch(self._remote_work) else None

    def remote(self, name: str) -> str | None:
        """Return how a command on the user's own computer names a folder in the work area."""
        folder = self.link or self._remote_work
        return self.transfer and f"{self.transfer}:{folder}{'/' if folder else ''}{name}"
