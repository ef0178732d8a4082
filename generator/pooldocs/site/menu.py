"""The `nav` of a site: its own entries, and each tutorial and page of the series that they leave out."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import Any

from pooldocs import series
from pooldocs.base.files import PAGE_ENDINGS
from pooldocs.pages.publish.navigation import Navigation
from pooldocs.series.sources import Sources
from pooldocs.tutorial import Page

_TITLE = "GPU tutorials"
Entries = list[Any]
"""A menu entry is an address, or a mapping from one title to an address or to more entries."""


def _entries(setting: Any) -> Entries:
    """Return a copy of a `nav` setting as lists. MkDocs also accepts a mapping in place of a list."""
    entries: Entries = []
    for entry in setting if isinstance(setting, list) else [setting]:
        if not isinstance(entry, dict):
            entries.append(entry)
            continue
        for title, inner in entry.items():
            entries.append({title: _entries(inner) if isinstance(inner, list | dict) else inner})
    return entries


def _target(entry: Any) -> Any:
    return next(iter(entry.values())) if isinstance(entry, dict) else entry


def _positions(entries: Entries, uri: str) -> Iterator[tuple[Entries, int]]:
    """Yield each list of the menu that has this page, with the page's index in it."""
    for index, target in enumerate(map(_target, entries)):
        if isinstance(target, list):
            yield from _positions(target, uri)
        elif isinstance(target, str) and posixpath.normpath(target) == uri:
            yield entries, index


def _by_folder(uris: list[str], folder: str = "") -> Entries:
    """Return the menu that MkDocs makes for a site without `nav`."""
    paths = [uri.removeprefix(folder) for uri in uris if uri.startswith(folder)]
    pages = sorted(path for path in paths if "/" not in path)
    pages.sort(key=lambda page: posixpath.splitext(page)[0] not in ("index", "README"))
    entries: Entries = [folder + page for page in pages]
    for name in sorted({path.partition("/")[0] for path in paths if "/" in path}):
        title = name.replace("-", " ").replace("_", " ")
        entries.append({title.capitalize() if title.islower() else title: _by_folder(uris, f"{folder}{name}/")})
    return entries


class _Menu:
    def __init__(self, setting: Any, sources: Sources, pages: Sequence[Page]) -> None:
        self.sources = sources
        self.selection = sources.settings.selection or series.Selection(())
        self.home = self.selection.uri_of(series.HOME)
        self.series_uris = set(map(self.selection.uri_of, series.page_names()))
        tutorials = [page for page in pages if page.is_tutorial and not page.copy_of]
        self.tutorials = {page.uri: page for page in sorted(tutorials, key=lambda page: page.menu_order)}
        reference = map(self.selection.uri_of, series.REFERENCE)
        known = {*sources.docs_files, *sources.packaged_uris} - sources.unwanted_uris
        self.has_home = self.home in known
        self.sections = {
            "Tutorials": [uri for uri, page in self.tutorials.items() if not page.for_administrators],
            "Reference": [uri for uri in reference if uri in known and uri not in self.tutorials],
            "For administrators": [uri for uri, page in self.tutorials.items() if page.for_administrators],
        }
        self.is_generated = not setting
        self.entries = _entries(setting) if setting else self._menu_of_own_pages()

    def _belongs_in_menu(self, uri: str) -> bool:
        unlisted = self.sources.settings.unlisted
        return not (self.sources.is_hidden(uri) or (unlisted and unlisted.match_file(uri)))

    def _has(self, uri: str) -> bool:
        return any(_positions(self.entries, uri))

    def _lacks(self, uri: str) -> bool:
        return self._belongs_in_menu(uri) and not self._has(uri)

    def _has_section(self, uri: str) -> bool:
        return any(uri in section for section in self.sections.values())

    def _menu_of_own_pages(self) -> Entries:
        pages = (uri for uri in self.sources.docs_files if uri.endswith(PAGE_ENDINGS) and self._belongs_in_menu(uri))
        own = [uri for uri in pages if uri == self.home or not self._has_section(uri)]
        is_ours = self.has_home and self.home not in own and self._belongs_in_menu(self.home)
        return [{"Home": self.home}, *_by_folder(own)] if is_ours and not self.selection.folder else _by_folder(own)

    def _fill_section(self, uris: list[str]) -> list[str]:
        """Put each missing page of a section beside the nearest one of the series that is listed, or return them."""
        missing = list(filter(self._lacks, uris))
        listed = [uri for uri in uris if uri in self.series_uris and self._has(uri)]
        if not listed:
            return missing
        for uri in missing:
            before = (other for other in uris[: uris.index(uri)] if other in listed or other in missing)
            earlier = [found for other in before for found in _positions(self.entries, other)]
            entries, index = earlier[-1] if earlier else next(_positions(self.entries, listed[0]))
            entries.insert(index + 1 if earlier else index, uri)
        return []

    def _unlisted_entries(self) -> Entries:
        """Return the home page and the sections, without the pages that the site's menu now has."""
        sections = ({title: rest} for title, uris in self.sections.items() if (rest := self._fill_section(uris)))
        return [*([self.home] if self.has_home and self._lacks(self.home) else []), *sections]

    def completed(self) -> Entries:
        """Return the whole menu. The unlisted pages go to the end of the list that has the series' home page."""
        rest = self._unlisted_entries()
        entries, index = next(_positions(self.entries, self.home), (None, 0))
        if not (rest and self.selection.folder):
            (entries or self.entries).extend(rest)
            if self.is_generated and entries and rest and "Tutorials" in rest[0]:
                entries.insert(index + 1, entries.pop(-len(rest)))  # so that Next leads from the home page to them
        elif entries is None:
            self.entries.append({_TITLE: rest})
        elif isinstance(entries[index], dict) and entries is self.entries:
            entries[index] = {next(iter(entries[index])): [self.home, *rest]}
        else:
            entries.extend(rest)
        return self.entries


def menu_of(setting: Any, sources: Sources, navigation: Navigation) -> Any:
    """Return the `nav` to build with. Pages are added only if the site takes the series or uses `menu_position`."""
    if sources.settings.selection or any(page.menu_position for page in navigation.pages):
        setting = _Menu(setting, sources, navigation.pages).completed()
    return setting and navigation.arranged(setting)
