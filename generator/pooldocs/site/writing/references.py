"""Finds the paths that a page or a Python module may read. Nothing is run, so some of them are guesses."""

import ast
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from pooldocs.base.regex import regex
from pooldocs.check.readers import read_document

_JINJA_TAG = regex(r"\{[{%][^{}]{0,1000}[}%]\}")
_QUOTED = regex(r"""(["'])(.+?)\1""")
_MARKS_OF_AN_INCLUDE = ("8<", "{%", "{!")


class Reference(NamedTuple):
    line: int
    path: str  # as written
    is_sure: bool  # otherwise it is any text, which counts only if there is a file of that name


def in_page(text: str) -> Iterator[Reference]:
    """Yield what the page includes, and the texts that it gives to macros, as in `{{ read_csv("a.csv") }}`."""
    if any(mark in text for mark in _MARKS_OF_AN_INCLUDE):
        yield from (Reference(each.line, each.target, True) for each in read_document("page.md", text).includes)
    for tag in _JINJA_TAG.finditer(text):
        for quoted in _QUOTED.finditer(tag[0]):
            yield Reference(text.count("\n", 0, tag.start()) + 1, quoted[2], False)


def module_paths(name: str) -> tuple[str, str]:
    """Return the file and the package that would hold a module such as `lib` or `lib.tables`."""
    path = name.partition(".")[0]
    return f"{path}.py", path


def in_module(source: bytes) -> Iterator[Reference]:
    """Yield the modules that the code imports, and its strings."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):  # the site builder reports that
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield Reference(node.lineno, node.value, False)
            if "{" in node.value:  # the folder of a pattern for `format`
                yield Reference(node.lineno, node.value.partition("{")[0], False)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            package = node.module if isinstance(node, ast.ImportFrom) else None
            for name in [package] if package else (alias.name for alias in node.names):
                yield from (Reference(node.lineno, path, False) for path in module_paths(name))
