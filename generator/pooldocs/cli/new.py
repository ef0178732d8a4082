"""`pooldocs new`"""

from pathlib import Path

import click

from pooldocs.cli._options import example_option, new_folder
from pooldocs.cli._starting import start_site


@click.command("new")
@new_folder
@example_option
def command(folder: Path, example: bool) -> None:
    """Write a new lab's site into DIR, which takes the series from pooldocs. Nothing is overwritten."""
    start_site(folder, example, with_copies=False)
