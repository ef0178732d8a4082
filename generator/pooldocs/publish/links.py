"""Takes out the links to pages that are left out."""

import posixpath
import re
from collections.abc import Collection
from typing import Any
from urllib.parse import unquote

_LINK = re.compile(
    r"^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)^[ \t]*(?P=fence)[ \t]*$"
    r"|(?P<entry>^[ \t]*(?:[-*+|]|\d+\.) +\**)?"
    r"\[(?P<text>[^][\n]*)\]\(<?(?P<target>[^)#>\n]+)[^)\n]*\)(?(entry).*\n?)"
    r"|(?P<ticks>`+).*?(?P=ticks)",
    re.MULTILINE,
)


def unlink(markdown: str, uri: str, gone: Collection[str]) -> str:
    """A list item or table row that begins with such a link goes. Elsewhere the link's text stays."""

    def without(found: re.Match[str]) -> str:
        if found["target"] is None:
            return found[0]
        if posixpath.normpath(posixpath.join(posixpath.dirname(uri), unquote(found["target"]))) in gone:
            return "" if found["entry"] else found["text"]
        head = found.end("target") - found.start()
        return found[0][:head] + unlink(found[0][head:], uri, gone)

    return _LINK.sub(without, markdown) if any(posixpath.basename(page) in markdown for page in gone) else markdown


def prune_nav(nav: Any, gone: Collection[str]) -> Any:
    """A `nav` setting without those pages, and without the sections that they leave empty."""
    if isinstance(nav, list):
        return [kept for entry in nav if (kept := prune_nav(entry, gone))]
    if isinstance(nav, dict):
        return {title: kept for title, entry in nav.items() if (kept := prune_nav(entry, gone))}
    return None if nav in gone else nav
