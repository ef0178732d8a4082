"""Takes out the links to pages that are left out."""

import posixpath
import re
from collections.abc import Collection
from typing import Any
from urllib.parse import unquote

from pooldocs.languages.markdown import stretches

_LINK = re.compile(
    r"(?P<entry>^[ \t]*(?:[-*+|]|\d+\.) +\**)?\[(?P<text>[^][\n]*)\]\(<?(?P<target>[^)#>\n]+)[^)\n]*\)", re.MULTILINE
)


def unlink(markdown: str, uri: str, gone: Collection[str]) -> str:
    """A list item or table row that begins with such a link goes. Elsewhere the link's text stays."""
    if not gone:
        return markdown
    verbatim = [stretch for stretch in stretches(markdown) if stretch.kind != "prose"]
    pieces, done = [], 0
    for link in _LINK.finditer(markdown):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(uri), unquote(link["target"])))
        if target not in gone or link.start() < done:
            continue
        if any(stretch.start <= link.start("target") < stretch.end for stretch in verbatim):
            continue
        pieces.append(markdown[done : link.start()])
        if link["entry"]:
            done = markdown.find("\n", link.end()) + 1 or len(markdown)
        else:
            pieces.append(link["text"])
            done = link.end()
    return "".join(pieces) + markdown[done:]


def prune_nav(nav: Any, gone: Collection[str]) -> Any:
    """A `nav` setting without those pages, and without the sections that they leave empty."""
    if isinstance(nav, list):
        return [kept for entry in nav if (kept := prune_nav(entry, gone))]
    if isinstance(nav, dict):
        return {title: kept for title, entry in nav.items() if (kept := prune_nav(entry, gone))}
    return None if nav in gone else nav
