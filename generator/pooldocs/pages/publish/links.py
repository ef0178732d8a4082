"""Points links at the page for the same pool, and removes links to pages that are left out."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote

from pooldocs.base.regex import regex
from pooldocs.languages.markdown import stretches

_LINK = regex(r"\[(?P<text>[^][\n]*)\]\(<?(?P<target>[^)#>\n]+)[^)\n]*\)")
_ENTRY = regex(r"[ \t]*(?:[-*+|]|\d+\.) +\**")  # how a list item or a table row begins


def link_to(target: str, uri: str) -> str:
    """Return the link from the page `uri` to the page `target`."""
    return quote(posixpath.relpath(target, posixpath.dirname(uri) or "."))


def _links(markdown: str, uri: str) -> Iterator[tuple[re.Match[str], str]]:
    """Yield each link of a page, with its target relative to the docs folder."""
    for link in _LINK.finditer(markdown):
        yield link, posixpath.normpath(posixpath.join(posixpath.dirname(uri), unquote(link["target"])))


def linked_from(markdown: str, uri: str) -> set[str]:
    return {target for _, target in _links(markdown, uri)}


def relink(markdown: str, uri: str, instead: Mapping[str, str | None]) -> str:
    """Point links at the addresses in `instead`. Where that is None, only the link's text stays.

    A list item or table row that begins with such a link is removed whole."""
    links = [(link, target) for link, target in _links(markdown, uri) if target in instead]
    verbatim = [stretch for stretch in stretches(markdown) if stretch.kind != "prose"] if links else []
    pieces, done = [], 0
    for link, target in links:
        line_start = markdown.rfind("\n", 0, link.start()) + 1
        if link.start() < done or any(stretch.start <= link.start("target") < stretch.end for stretch in verbatim):
            continue
        if other := instead[target]:
            pieces += [markdown[done : link.start("target")], link_to(other, uri)]
            done = link.end("target")
        elif _ENTRY.fullmatch(markdown, line_start, link.start()):
            pieces.append(markdown[done:line_start])
            done = markdown.find("\n", link.end()) + 1 or len(markdown)
        else:
            pieces += [markdown[done : link.start()], link["text"]]
            done = link.end()
    return "".join(pieces) + markdown[done:]
