"""Chooses the tables of a page that are compared with the inventory, and says how to correct one."""

from collections.abc import Sequence

from pooldocs.base.regex import regex
from pooldocs.check.context import Text
from pooldocs.check.sections import Section, sections_of
from pooldocs.check.tables.columns import is_about_jobs
from pooldocs.check.tables.marks import marked_tables
from pooldocs.check.tables.reading import Table, tables_in

MAX_CELLS = 5_000  # a larger table was neither typed nor read by a person
_LINES_ABOVE = 10  # in which a table's caption is looked for
_OPENS_A_TABLE = regex(r"(?im)^ *(?:[-=+][-=+ ]*|:[\w-]+:.*|(?:</?t(?:able|head|body|r)\b[^<>]*> *)+)$")
_END_OF_SENTENCE = regex(r"[.!?]\s")


def how_to_correct(table: Table) -> str:
    if table.is_output:
        return "Run the command again, and paste its new output."
    return "Correct the row. `pooldocs fill` can also write a table of its own from the inventory."


def _titles_of(table: Table, lines: Sequence[str], sections: Sequence[Section]) -> list[str]:
    """Return the caption or the sentence that introduces a table, and then its section's heading."""
    first = table.rows[0][0].line
    section = next((each for each in sections if first in each.lines), None)
    above = "\n".join(lines[max(first - _LINES_ABOVE, section.lines[0] if section else 1) - 1 : first - 1])
    paragraphs = [each for each in _OPENS_A_TABLE.sub("", above).split("\n\n") if each.strip()]
    lead_in = _END_OF_SENTENCE.split(paragraphs[-1].strip())[-1] if paragraphs else ""
    return [lead_in.lower(), section.heading.lower() if section else ""]


def typed_tables(text: Text) -> list[Table]:
    """Return the tables that a person has typed or pasted, without those whose rows are jobs."""
    tables, prose = text.cache.call(tables_in, text.document), text.document.prose
    lines, sections = (prose.split("\n"), list(sections_of(prose))) if tables else ([], [])
    titled = ((table, [] if table.is_output else _titles_of(table, lines, sections)) for table in tables)
    tables = [table for table, titles in titled if not is_about_jobs(table.headings, titles)]
    marked = marked_tables(text.document)[0] if tables else []
    return [
        table
        for table in tables
        if len(table.rows) * len(table.headings) <= MAX_CELLS
        and not any(each.start < table.rows[0][0].line < each.end for each in marked)
    ]
