"""Finds the code, comments and includes in reStructuredText, by indentation.

docutils would drop the content of every directive that only Sphinx or one of its extensions knows.
"""

from pooldocs.base.regex import regex
from pooldocs.check.readers.page import CODE_DIRECTIVES, INCLUDE_DIRECTIVES, PageReader

_MARGIN = regex(r" *(?:(?:[-*+]|#\.|\d{1,3}[.)]) +){0,4}")  # up to the text of a list's item
_DIRECTIVE = regex(r"\.\. +(?:\|[^|]{1,200}\| +)?([\w:-]{1,60}?) ?::(?: +(.*))?")
_COMMENT = regex(r"\.\.(?: +(?![ _\[|])|$)")


def _read_comment(page: PageReader, index: int, indent: int) -> int:
    is_empty = page.lines[index].strip() == ".." and not "".join(page.lines[index + 1 : index + 2]).strip()
    end = index + 1 if is_empty else page.end_of_indented(index + 1, indent)  # an empty one only ends a block
    page.hide(index, end)
    return end


def _read_line(page: PageReader, index: int) -> int:
    """Return the index of the next line to read."""
    line = page.lines[index].rstrip()
    text = _MARGIN.sub("", line, count=1)
    indent = len(line) - len(text)
    if directive := _DIRECTIVE.fullmatch(text):
        name, argument = directive[1].lower(), directive[2] or ""
        if name not in (*CODE_DIRECTIVES, *INCLUDE_DIRECTIVES):
            return index + 1  # the content of a note or a tab is read like the rest
        end = page.end_of_indented(index + 1, indent)
        page.add_directive(index, name, argument, page.lines[index + 1 : end])
        return end
    if _COMMENT.match(text):
        return _read_comment(page, index, indent)
    if text.endswith("::"):
        end = page.end_of_indented(index + 1, indent)
        page.add_code(index, index + 1, page.lines[index + 1 : end])
        return end
    return page.read_bare_code(index) or index + 1


def read_rst(page: PageReader, start: int, end: int) -> None:
    """Read the lines of the page from index `start` up to `end`."""
    index = start
    while index < end:
        index = _read_line(page, index) if page.lines[index].strip() else index + 1
