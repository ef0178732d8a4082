"""Gives a page an explicit title where a theme would take the text of its first heading for HTML.

Material decodes the entities of a heading and writes the result into `<title>` unescaped. Themes print the `title` of
the front matter as it is, so that one can be escaped.
"""

import html
import re
from collections.abc import Iterator, Mapping

from markdown import Markdown

from pooldocs.base.regex import regex
from pooldocs.languages.markdown import stretches

_HEADING = regex(r"^#(?!#).*|^.+\n=+ *$", re.MULTILINE)
_MARKUP = regex('[<>&"]')


def _first_heading(page: str) -> str:
    parts = stretches(page)
    part = next(parts)
    for found in _HEADING.finditer(page):
        while part.end <= found.start():
            part = next(parts)
        if part.kind not in ("fence", "comment"):
            return found[0]
    return ""


def escaped_titles(pages: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Take the Markdown of pages by address, and yield the address and the title of those that need one."""
    for uri, page in pages.items():
        if _MARKUP.search(heading := _first_heading(page)):
            converted = Markdown(extensions=["attr_list"]).convert(heading)
            text = html.unescape(re.sub("<[^>]*>", "", converted)).strip()
            if _MARKUP.search(text):
                yield uri, html.escape(text)
