"""`pooldocs fill`"""

import sys
from pathlib import Path

import click

from pooldocs.base.findings import BadInput, Mistake, errors
from pooldocs.base.wording import counted
from pooldocs.check.plain_docs import PlainDocs
from pooldocs.check.tables.filling import write_tables
from pooldocs.check.tables.marks import MarkedTable, marked_tables
from pooldocs.cli._check_paths import open_docs
from pooldocs.pool.inventory import Inventory
from pooldocs.tutorial import Document

_FILE = click.Path(dir_okay=False, path_type=Path)


def _wanted_tables(docs: PlainDocs, inventory: Inventory) -> dict[Document, dict[MarkedTable, list[str]]]:
    """Return the lines of each marked table. Raises BadInput, with every mark that is wrong."""
    wanted: dict[Document, dict[MarkedTable, list[str]]] = {}
    mistakes = []
    for document in docs.reading.documents:
        tables, findings = marked_tables(document)
        mistakes += findings
        for table in tables:
            try:
                lines = table.wanted_lines(docs.choice_for(document, inventory.pools).at(table.start), inventory.pools)
                wanted.setdefault(document, {})[table] = lines
            except Mistake as mistake:
                mistakes.append(mistake.at(document.path, table.start))
    if mistakes:
        raise BadInput(*sorted(mistakes))
    return wanted


@click.command("fill")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--inventory", "inventory_path", type=_FILE, help="Default: the one here, or in or above the first PATH.")
def command(paths: tuple[Path, ...], inventory_path: Path | None) -> None:
    """Write the marked tables of plain pages from the inventory.

    Each PATH is a file or folder of Markdown, MyST or reStructuredText. A table goes between the comments
    `pooldocs: table NAME` and `pooldocs: end`. If any mark is wrong, no file is written.
    """
    docs, inventory = open_docs(paths, inventory_path)
    if inventory is None:
        raise click.UsageError("There is no inventory. Make it with `pooldocs sync --write`, or give --inventory.")
    wanted = _wanted_tables(docs, inventory)
    for document, tables in wanted.items():
        if stale := {table: lines for table, lines in tables.items() if not table.has_lines(lines, document)}:
            write_tables(docs.start / document.path, document, stale)
            click.echo(f"Wrote {counted(len(stale), 'table')} in {document.path}.")
    if count := sum(map(len, wanted.values())):
        click.echo(f"All marked tables are now up to date: {counted(count)} in all.")
    else:
        click.echo("No page here has a comment such as `pooldocs: table partitions`.")
    if unread := errors(docs.reading.findings):
        click.echo("\n".join(map(str, unread)), err=True)
        sys.exit(1)
