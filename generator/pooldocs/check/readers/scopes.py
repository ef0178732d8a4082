"""Finds the titled parts of a page: its tabs, and its sections with their subsections."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pooldocs.base.regex import regex
from pooldocs.check.readers.page import indent_of
from pooldocs.tutorial import Document

MAX_SCOPES = 1_000  # Later tabs of a page, and later titles that name a pool, choose nothing.

_INDENTED_TAB = regex(r"""\s*(?:===[!+]{0,2} +["'](.+)["']|\.\. +(?:(?:group-|code-)?tab|tab-item|tabbed):: +(.+))""")
_FENCED_TAB = regex(r"\s*(`{3,}|~{3,}|:{3,}|/{3,}) *(?:\{(?:(?:group-|code-)?tab|tab-item|tabbed)\}|tab *\|) *(.+)")
_TITLED_CODE = regex(r"""\s*(?:`{3,}|~{3,})[^`]*\btab=["']([^"']+)""")
_HEADING = regex(r"(#{1,6}) +(.+)")
_UNDERLINE = regex(r"""([-=~^"'`#*+_.:])\1{2,} *""")
_LINK_TARGET = regex(r"\]\([^)]*\)|<[^<>]*>|\{[#:][^}]*\}")


class Scope(NamedTuple):
    title: str
    lines: range
    is_tab: bool


def _tabs(lines: Sequence[str], in_code: set[int], blocks: dict[int, range]) -> Iterator[Scope]:
    for index, line in enumerate(lines):
        number, later = index + 1, range(index + 1, len(lines))
        if number in in_code:
            continue
        if found := _INDENTED_TAB.match(line):
            ends = (n for n in later if lines[n].strip() and indent_of(lines[n]) <= indent_of(line))
            yield Scope(found[1] or found[2], range(number, next(ends, len(lines)) + 1), is_tab=True)
        elif found := _FENCED_TAB.match(line):
            ends = (n for n in later if lines[n].strip() == found[1] and n + 1 not in in_code)
            end = blocks[number].stop if number in blocks else next(ends, index) + 1
            yield Scope(found[2], range(number, end), is_tab=True)
        elif number in blocks and (found := _TITLED_CODE.match(line)):
            yield Scope(found[1], blocks[number], is_tab=True)


def _headings(prose: Sequence[str], is_rst: bool) -> Iterator[tuple[int, int, str]]:
    """Yield the line, level and title of each. In reStructuredText, a new kind of underline is the next level."""
    styles: list[tuple[str, bool]] = [] if is_rst else [("=", False), ("-", False)]
    front_matter = prose.index("---", 1) + 1 if prose[0] == "---" and "---" in prose[1:] and not is_rst else 0
    for index, line in enumerate(prose):
        if index < front_matter:
            yield from [(1, 0, line.removeprefix("title:"))] if line.startswith("title:") else []
        elif not is_rst and (found := _HEADING.match(line)):
            yield index + 1, len(found[1]), found[2]
        elif index and prose[index - 1].strip() and (found := _UNDERLINE.fullmatch(line)):
            style = found[1], is_rst and index > 1 and prose[index - 2] == line
            styles += [style] if is_rst and style not in styles else []
            if style in styles:
                yield index, styles.index(style) + 1, prose[index - 1]


def scopes_of(document: Document) -> list[Scope]:
    """Return the scopes of a page, each before those that lie inside it."""
    if not document.prose:
        return []
    lines, blocks = document.shown.split("\n"), {block.start: block for block in document.blocks}
    tabs = _tabs(lines, {number for block in document.blocks for number in block[1:]}, blocks)
    scopes = list(itertools.islice(tabs, MAX_SCOPES))
    in_tabs = set[int]().union(*(tab.lines for tab in scopes))
    is_rst = document.path.lower().endswith((".rst", ".rest", ".inc"))
    ends = dict.fromkeys(range(100), len(lines) + 1)  # for each level, where the next such heading or a higher one is
    for number, level, title in reversed(list(_headings(document.prose.split("\n"), is_rst))):
        if number not in in_tabs:
            scopes.append(Scope(_LINK_TARGET.sub("", title[:300]), range(number, ends[level]), is_tab=False))
            ends |= dict.fromkeys(range(level, 100), number)
    return sorted(scopes, key=lambda scope: (scope.lines.start, -scope.lines.stop))
