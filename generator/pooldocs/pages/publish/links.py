"""Points links at the page for the same pool, and removes links to pages that are left out."""

import posixpath
import re
from collections.abc import Container, Iterator, Mapping
from urllib.parse import quote, unquote

from pooldocs.base.regex import regex
from pooldocs.languages.markdown import stretches

_LINK = regex(r"\[(?P<text>[^][\n]*)\]\(<?(?P<target>[^)#>\n]+)[^)\n]*\)")
_DEFINITION = regex(r"(?m)^ {0,3}\[(?P<label>[^][\n]+)\]: +<?(?P<address>(?P<target>[^\s#>]+)[^\s>]*).*\n?")
_REFERENCE = regex(r"\[(?P<text>[^][\n]+)\](?:\[(?P<label>[^][\n]*)\])?(?![(:\[])")
_ENTRY = regex(r"[ \t]*(?:[-*+|]|\d+\.) +\**")  # how a list item or a table row begins


def link_to(target: str, uri: str) -> str:
    """Return the link from the page `uri` to the page `target`."""
    return quote(posixpath.relpath(target, posixpath.dirname(uri) or "."))


def _from_docs_folder(target: str, uri: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(uri), unquote(target)))


def _links(markdown: str, uri: str) -> Iterator[tuple[re.Match[str], str]]:
    """Yield each link of a page, with its target relative to the docs folder."""
    for link in _LINK.finditer(markdown):
        yield link, _from_docs_folder(link["target"], uri)


def linked_from(markdown: str, uri: str) -> set[str]:
    return {target for _, target in _links(markdown, uri)}


def _as_inline_links(markdown: str, uri: str, targets: Container[str]) -> str:
    """Write each link of the form `[text][label]` to one of these pages as `[text](address)`, without its label."""

    def in_prose(pattern: re.Pattern[str]) -> list[re.Match[str]]:
        found = list(pattern.finditer(markdown))
        code = [each for each in stretches(markdown) if each.kind != "prose"] if found else []
        return [link for link in found if not any(each.start <= link.start() < each.end for each in code)]

    definitions = [each for each in in_prose(_DEFINITION) if _from_docs_folder(each["target"], uri) in targets]
    addresses = {each["label"].lower(): each["address"] for each in definitions}
    edits = [(*each.span(), "") for each in definitions]
    for link in in_prose(_REFERENCE) if addresses else ():
        if address := addresses.get((link["label"] or link["text"]).lower()):
            edits.append((*link.span(), f"[{link['text']}]({address})"))
    for start, end, text in sorted(edits, reverse=True):
        markdown = markdown[:start] + text + markdown[end:]
    return markdown


def relink(markdown: str, uri: str, instead: Mapping[str, str | None]) -> str:
    """Point links at the addresses in `instead`. Where that is None, only the link's text stays.

    A list item or table row that begins with such a link is removed whole."""
    markdown = _as_inline_links(markdown, uri, instead)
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
