"""Which pages a site has, and which of them are for which pool."""

from collections.abc import Iterable, Sequence

from pooldocs.pool.inventory import Pool
from pooldocs.tutorial.walks import Page


class TableOfContents:
    """The published pages. Each `uri` is that of a template, as its author would link to it."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._published: dict[str, list[Page]] = {}
        for page in pages:
            if page.published:
                self._published.setdefault(page.template_uri, []).append(page)

    def pages_of(self, uri: str) -> list[Page]:
        """Return the page that a template gives, or one page for each pool."""
        return self._published.get(uri, [])

    def page_for(self, uri: str, pool: Pool | None) -> Page | None:
        """Return the page for a reader of this pool. If no pool is given, any of the template's pages will do."""
        return next((page for page in self.pages_of(uri) if pool is None or page.pool in (None, pool)), None)

    def first_of(self, uris: Iterable[str], pool: Pool | None) -> Page | None:
        return next(filter(None, (self.page_for(uri, pool) for uri in uris)), None)

    def _pages_for(self, pool: Pool | None) -> list[Page]:
        return list(filter(None, (self.page_for(uri, pool) for uri in self._published)))

    def parts_beside(self, page: Page) -> list[Page]:
        """Return the numbered pages of this page's pool, in their order. A page for several pools takes the first."""
        pool = page.pool or next(iter(page.suited_pools), None)
        parts = (each for each in self._pages_for(pool) if each.part is not None)
        ours = (each for each in parts if pool is None or pool in each.suited_pools)
        return sorted(ours, key=lambda each: (each.part, each.template_uri))

    def number_of(self, page: Page) -> int:
        """Return a page's part number. A pool's parts count from 1 without a gap, even if it lacks some pages."""
        return [part.template_uri for part in self.parts_beside(page)].index(page.template_uri) + 1

    def tutorials_for(self, pool: Pool) -> list[Page]:
        """Return the tutorials for this pool's users and administrators, in the menu's order."""
        ours = (page for page in self._pages_for(pool) if page.is_tutorial and page.readers_pool in (None, pool))
        return sorted(ours, key=lambda page: page.menu_order)

    def addresses_for(self, pool: Pool | None) -> dict[str, str | None]:
        """Return the links that lead elsewhere on this pool's pages, with the new address, or None if there is none."""
        found = {uri: self.page_for(uri, pool) for uri in self._published}
        return {uri: page.uri if page else None for uri, page in found.items() if not page or page.uri != uri}
