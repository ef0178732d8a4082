"""Tells the plain pages of a pooldocs site from its templates, and reads them."""

import os
from collections.abc import Iterable
from pathlib import Path

from pooldocs.base.cache import Cache
from pooldocs.check.plain_docs import PlainDocs, read_plain_docs
from pooldocs.check.readers import is_document, is_history
from pooldocs.pool.inventory import Inventory
from pooldocs.series.sources import Sources
from pooldocs.tutorial import Page


def templates_of(sources: Sources, pages: Iterable[Page]) -> dict[Path, bool]:
    """Return the file of each template, and whether the site publishes it."""
    folder, templates = sources.folder.absolute(), dict[Path, bool]()
    for page in pages:
        if not page.exempt:
            path = Path(os.path.normpath(folder / page.path))
            templates[path] = templates.get(path, False) or page.published
    return templates


def plain_docs_of(sources: Sources, pages: Iterable[Page], inventory: Inventory, cache: Cache) -> PlainDocs:
    """Read the pages and scripts in a site's docs folder that MkDocs publishes."""
    folder = sources.folder.absolute()
    uris = (uri for uri, file in sources.docs_files.items() if is_document(file) and not is_history(uri))
    paths = (Path(sources.page_path(uri)) for uri in uris if not sources.is_hidden(uri))
    return read_plain_docs(paths, folder, folder, inventory.unchecked_docs, cache, templates_of(sources, pages))
