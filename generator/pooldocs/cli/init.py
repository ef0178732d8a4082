"""`pooldocs init`"""

from pathlib import Path

import click

from pooldocs.cli._options import example_option, new_folder
from pooldocs.cli._starting import start_site


@click.command("init")
@new_folder
@example_option
def command(folder: Path, example: bool) -> None:
    """Write a new lab's site into DIR, with copies of the whole series. Nothing is overwritten.

    The copies do not change with pooldocs. `pooldocs new` writes a site that does.
    """
    start_site(folder, example, with_copies=True)
