"""`about.places`: where each kind of a project's files belongs, with what the inventory says about that area."""

from typing import NamedTuple

from pooldocs.pool.inventory import Environment
from pooldocs.series.about.access import Access, Area
from pooldocs.tutorial.fragments import Fragment, markup


class FilePlace(NamedTuple):
    files: str
    where: Fragment | str
    quota: str | None = None
    backup: str | None = None
    purge: str | None = None


def _in_area(files: str, area: Area, access: Access) -> FilePlace:
    where = "Your home folder" if area == access.home else markup("`{}`", area.path)
    backup = None if area.backup is None else ("yes" if area.backup else "no")
    return FilePlace(files, where, area.quota, backup, access.pool.storage[area.name].when_deleted)


def places(access: Access, env: Environment) -> list[FilePlace]:
    """Return one row for each kind of file. A row is left out if the inventory names no area for it."""
    work, home = access.work or access.home, access.home
    project = "Code, data archives, downloads and new results"
    rows = [_in_area(project, work, access) if work else FilePlace(project, "Your home folder")]

    if env.launch.own and (area := access.area_of(env.launch.place)):
        rows.append(_in_area("Your environment", area, access))
    elif access.kept and not env.launch.own:
        rows.append(_in_area("Environments that you make", access.kept, access))

    results = "Results that you want to keep"
    kept = access.kept or (home if home and home.backup and not home.is_purged else None)
    rows.append(_in_area(results, kept, access) if kept else FilePlace(results, "Your own computer"))

    if access.local:
        rows.append(_in_area("Unpacked data, while a job runs", access.local, access))
    if home and home not in (work, kept):
        rows.append(_in_area("Only settings and other small files", home, access))
    return rows
