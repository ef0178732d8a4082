"""Writes a table in Markdown or reStructuredText, so that every value stays text."""

import html
from collections.abc import Callable, Iterable, Sequence

from pooldocs.base.codes import Code
from pooldocs.base.findings import Mistake
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed
from pooldocs.languages.markdown import as_code, as_text, filled, stretches
from pooldocs.pool.inventory import Pool
from pooldocs.series.about.fact_tables import TABLES, Row, module_rows
from pooldocs.tutorial.fragments import parts_of, text_parts_of

_WIDEST_PADDING = 40
# Builders disagree about an escaped bar in a cell's code, and Jekyll and Jinja obey braces there.
_UNSAFE_IN_CODE = regex(r"\||\{[{%#]")
_SPECIAL_IN_RST = regex(r"[\\`*|@]|_(?![^\W_])|:(?![\d ])|^[^\w\s,.]|(?<=-)-|\.(?=\.)")
_BEGINS_A_LIST = regex(r"^(?=\w{1,9}[.)](?: |$))")


def _pieces(cell: object) -> list[tuple[str, bool]]:
    """Return the cell's text in pieces, each with whether it is code."""
    markdown = "" if cell is None else filled(text_parts_of(parts_of(cell)))
    return [
        (each.text.strip("`").strip(), True) if each.kind == "code" else (html.unescape(each.text), False)
        for each in stretches(markdown)
        if each.text
    ]


def _markdown_piece(text: str, is_code: bool) -> str:
    if not is_code:
        return as_text(text)
    return f"<code>{as_text(text)}</code>" if _UNSAFE_IN_CODE.search(text) else as_code(text)


def _rst_piece(text: str, is_code: bool) -> str:
    if is_code and "`" not in text:
        return f"``{text}``"
    return _BEGINS_A_LIST.sub(r"\\", _SPECIAL_IN_RST.sub(r"\\\g<0>", text))


def _cells(rows: Sequence[Row], write: Callable[[str, bool], str]) -> list[list[str]]:
    """Return the headings and then each row, without the columns that are empty."""
    headings = [heading for heading in rows[0] if any(row[heading] is not None for row in rows)]
    body = (["".join(write(*piece) for piece in _pieces(row[heading])) for heading in headings] for row in rows)
    return [headings, *body]


def as_markdown(rows: Sequence[Row]) -> list[str]:
    headings, *body = _cells(rows, _markdown_piece)
    widths = [min(max(3, *map(len, column)), _WIDEST_PADDING) for column in zip(headings, *body, strict=True)]
    lines = [headings, ["-" * width for width in widths], *body]
    return [f"| {' | '.join(map(str.ljust, cells, widths))} |" for cells in lines]


def as_rst(rows: Sequence[Row]) -> list[str]:
    """A list table needs no widths, so it also holds characters that are wider than one column."""
    lines = [".. list-table::", "   :header-rows: 1", ""]
    for cells in _cells(rows, _rst_piece):
        lines += (f"   {' ' if index else '*'} - {cell}".rstrip() for index, cell in enumerate(cells))
    return lines


def _rows_of(pool: Pool, words: Sequence[str]) -> Iterable[Row]:
    name, *arguments = words
    if name.lower() == "modules" and len(arguments) == 1:
        return module_rows(pool, arguments[0])
    if name.lower() in TABLES and not arguments:
        return TABLES[name.lower()](pool)
    fix = f"The tables are {listed([*TABLES, 'modules NAME'])}. Each may be followed by `pool=NAME`."
    raise Mistake(f"There is no table `{' '.join(words)}`.", fix, Code.BAD_MARK, subject=name)


def rows_for(name: str, pools: Sequence[Pool]) -> list[Row]:
    """Return the rows of the one pool that has such a table."""
    tables = {pool.name: rows for pool in pools if (rows := list(_rows_of(pool, name.split())))}
    if len(tables) > 1:
        message = f"The table `{name}` could be that of pool {listed(tables, 'or')}."
        raise Mistake(message, f"Add `pool={next(iter(tables))}` to the mark.", Code.BAD_MARK, subject=name)
    if not tables:
        message = f"The inventory has nothing for the table `{name}` in pool {listed(pools, 'or')}."
        fix = "Check the name, add the facts to the inventory, or remove the marks."
        raise Mistake(message, fix, Code.BAD_MARK, subject=name)
    return next(iter(tables.values()))
