"""Corrects the anchors of links: to a heading that a site has replaced, and to the section for the reader's pool."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from markdown.extensions.toc import slugify

from pooldocs.base.regex import regex
from pooldocs.base.wording import slug
from pooldocs.languages.markdown import stretches
from pooldocs.tutorial import Page

_LINK = regex(r"\[(?P<text>[^][\n]*)\]\((?P<target>[^)#\s]*)#(?P<anchor>[\w-]+)\)")
_ANY_LINK = regex(r"\]\((?P<target>[^)#\s]+)(?:#(?P<anchor>[\w-]+))?\)")
_ID = regex(r'(?:\{:? *#|\bid=")([\w-]+)')
_HEADING = regex(r"^[ \t]*#+ +(.+)", re.MULTILINE)


def _anchors(markdown: str) -> set[str]:
    titles = (re.sub(r"<[^>]*>|&#?\w+;", "", title) for title in _HEADING.findall(markdown))
    return {*_ID.findall(markdown), *(slugify(title, "-") for title in titles)}


def _in_page(markdown: str, page: Page, anchors: Mapping[str, set[str]]) -> str:
    def replacement(link: re.Match[str]) -> str:
        path = unquote(link["target"]) or posixpath.basename(page.uri)
        there = anchors.get(posixpath.normpath(posixpath.join(posixpath.dirname(page.uri), path)))
        is_the_authors = page.extends and f"#{link['anchor']})" in page.source
        if there is None or link["anchor"] in there or is_the_authors or any(link.end() in span for span in verbatim):
            return link[0]
        return f"[{link['text']}]({link['target']})" if link["target"] else link["text"]

    verbatim = [range(each.start + 1, each.end) for each in stretches(markdown) if each.kind != "prose"]
    return _LINK.sub(replacement, markdown)


def without_dead_anchors(markdown: dict[str, str], pages: Sequence[Page]) -> dict[str, str]:
    """Point each link to a missing heading at the top of its page. `markdown` has the pages that were changed."""
    changed = (page for page in pages if page.overrides or page.extends)
    anchors = {page.uri: _anchors(markdown.get(page.uri, page.source)) for page in changed}
    if not anchors:
        return markdown
    linking = (page for page in pages if page.follows_series and page.uri in markdown)
    return markdown | {page.uri: _in_page(markdown[page.uri], page, anchors) for page in linking}


def shared_anchors(markdown: Mapping[str, str], pages: Sequence[Page]) -> dict[str, set[str]]:
    """Return the explicit anchors of each rendered page that is for all pools."""
    return {
        page.uri: set(_ID.findall(markdown.get(page.uri, page.source)))
        for page in pages
        if page.walks and not page.readers_pool
    }


def _to_own_pool(markdown: str, page: Page, ids: Mapping[str, set[str]]) -> str:
    def replacement(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(page.uri), unquote(link["target"])))
        anchor = f"{link['anchor'] or 'pool'}-{slug(str(page.readers_pool))}"
        if anchor not in ids.get(target, ()):
            return link[0]
        is_verbatim = any(
            each.kind != "prose" and each.start <= link.start() < each.end for each in stretches(markdown)
        )
        return link[0] if is_verbatim else f"]({link['target']}#{anchor})"

    return _ANY_LINK.sub(replacement, markdown)


def with_pool_anchors(markdown: dict[str, str], pages: Sequence[Page], ids: Mapping[str, set[str]]) -> dict[str, str]:
    """Point the links from a pool's pages to a shared page at that pool's section, if it has one.

    For pool `lab`, a link to `pool.md` leads to the anchor `pool-lab`, and `pool.md#storage` to `storage-lab`."""
    linking = (page for page in pages if page.readers_pool and page.uri in markdown)
    return markdown | {page.uri: _to_own_pool(markdown[page.uri], page, ids) for page in linking}
