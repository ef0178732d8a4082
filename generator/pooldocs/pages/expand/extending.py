"""Checks a page that extends one of the series. Jinja would silently drop a misspelt block, or text outside blocks."""

import posixpath
import re
from collections.abc import Iterator

from jinja2 import nodes

from pooldocs import series
from pooldocs.base.codes import Code
from pooldocs.base.files import MAX_PAGE
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed, suggestion
from pooldocs.languages.markdown import stretches
from pooldocs.pages.expand import jinja_dialect
from pooldocs.pages.expand.front_matter import block_of, read_front_matter
from pooldocs.series import removed
from pooldocs.series.sources import Sources
from pooldocs.tutorial import Page

_EXTENDS = regex(r"\{%[-+]?\s*extends\b")
_PLACE = regex(r"^(?:part|menu_position|for_administrators|description):.*", re.MULTILINE)
_PRINTS_NOTHING = nodes.Extends, nodes.Assign, nodes.AssignBlock, nodes.Macro, nodes.Import, nodes.FromImport


def _tree(page: Page) -> nodes.Template:
    front_matter = block_of(page.source)
    return jinja_dialect.parsed(page.source[len(front_matter) :], page.path, front_matter.count("\n"))


def _blocks(tree: nodes.Template) -> list[nodes.Block]:
    return [node for node in tree.body if isinstance(node, nodes.Block)]


def _stray_line(node: nodes.Node) -> int | None:
    """Return the line of the first thing that a top-level node would print, which Jinja drops in such a page."""
    if not isinstance(node, nodes.Output):
        return None if isinstance(node, (nodes.Block, *_PRINTS_NOTHING)) else node.lineno
    for piece in node.nodes:
        if not isinstance(piece, nodes.TemplateData):
            return piece.lineno
        for stretch in stretches(piece.data):
            if stretch.kind != "comment" and stretch.text.strip():
                return piece.lineno + piece.data.count("\n", 0, stretch.end - len(stretch.text.lstrip()))
    return None


def _mistakes(page: Page, tree: nodes.Template, parent: str, known: list[str]) -> Iterator[Finding]:
    for block in _blocks(tree):
        if block.name not in known:
            guess = suggestion(block.name, known)
            advice = removed.advice_for(f"docs/{parent.removeprefix(series.PARENTS)}#{block.name}")
            advice = advice or (guess if guess.startswith("Did") else "")
            fix = f"{advice} Its blocks are {listed(known, most=20)}.".strip()
            yield Finding(
                Code.NO_BLOCK,
                page.path,
                block.lineno,
                f"{parent} has no block `{block.name}`.",
                fix,
                subject=block.name,
            )
    if line := next(filter(None, map(_stray_line, tree.body)), None):
        fix = "Move it into a block, such as {% block end %}...{% endblock %}. Front matter goes at the very top."
        yield Finding(Code.NO_BLOCK, page.path, line, "This text is outside any block, so no reader would see it.", fix)


def _no_parent(page: Page, parent: str, line: int, sources: Sources) -> Finding:
    if not sources.settings.selection:
        message = "This extends a page of the series, and the site does not take the series."
        return Finding(
            Code.NO_SERIES, page.path, line, message, "Give the plugin `series: true` in mkdocs.yml.", subject=parent
        )
    fix = suggestion(parent, (series.PARENTS + name for name in series.page_names()), "pages")
    return Finding(Code.NO_SNIPPET, page.path, line, f"There is no page `{parent}` to extend.", fix, subject=parent)


def parent_of(page: Page, sources: Sources) -> str:
    """Return the path of the series' page that this page extends, if any. Raise BadInput for a mistake in it."""
    if not _EXTENDS.search(page.source) or not read_front_matter(page.source, page.path)[1].jinja:
        return ""
    tree = _tree(page)
    tag = tree.find(nodes.Extends)
    if not (tag and isinstance(tag.template, nodes.Const)):
        return ""
    parent = str(tag.template.value)
    if f"snippets/{parent}" in sources.own_snippets:
        return ""
    if not (parent.startswith(series.PARENTS) and parent in sources.originals):
        if sources.originals or parent.startswith(series.PARENTS):
            raise BadInput(_no_parent(page, parent, tag.lineno, sources))
        return ""
    beside = sources.path_of(sources.originals[parent])
    if posixpath.dirname(page.path) != posixpath.dirname(beside):
        message = f"This is not in the folder of the series, so the links of {parent} would lead nowhere."
        raise BadInput(Finding(Code.BAD_PATH, page.path, tag.lineno, message, f"Move it to {beside}.", subject=parent))
    if findings := list(_mistakes(page, tree, parent, list(series.blocks_in(sources.text(parent, MAX_PAGE))))):
        raise BadInput(*findings)
    return parent


def inherited(page: Page, sources: Sources) -> str:
    """Return the inherited front matter: all of it from a page that this extends, its place from one it replaces."""
    if page.extends:
        return block_of(sources.text(page.extends, MAX_PAGE))
    if page.overrides:
        return "\n".join(_PLACE.findall(block_of(series.text_of(sources.originals[page.path]))))
    return ""


def replaced_blocks(page: Page) -> dict[str, int]:
    """Return the line of each block that a page fills without `super()`, and that no longer follows the series."""
    return {
        block.name: block.lineno
        for block in _blocks(_tree(page))
        if all(name.name != "super" for name in block.find_all(nodes.Name))
    }
