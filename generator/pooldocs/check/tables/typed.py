"""Chooses the tables of a page that are compared with the inventory, and says how to correct one."""

from pooldocs.check.context import Text
from pooldocs.check.sections import Outline
from pooldocs.check.tables.columns import is_about_jobs
from pooldocs.check.tables.marks import marked_tables
from pooldocs.check.tables.reading import Table, tables_in

MAX_CELLS = 5_000  # a larger table was neither typed nor read by a person


def how_to_correct(table: Table) -> str:
    if table.is_output:
        return "Run the command again, and paste its new output."
    return "Correct the row. `pooldocs fill` can also write a table of its own from the inventory."


def typed_tables(text: Text) -> list[Table]:
    """Return the tables that a person has typed or pasted, without those whose rows are jobs."""
    outline = Outline(text.document.prose)
    tables = [
        table
        for table in text.cache.call(tables_in, text.document)
        if not is_about_jobs(table.headings, [] if table.is_output else outline.titles_above(table.rows[0][0].line))
    ]
    marked = marked_tables(text.document)[0] if tables else []
    return [
        table
        for table in tables
        if len(table.rows) * len(table.headings) <= MAX_CELLS
        and not any(each.start < table.rows[0][0].line < each.end for each in marked)
    ]
