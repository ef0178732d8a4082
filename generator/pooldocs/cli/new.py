"""`pooldocs new`"""

import shlex
from pathlib import Path

import click

from pooldocs.cli._options import new_folder
from pooldocs.site.writing.new_site import REQUIREMENTS, requirement, site_files, write_new

_SERVE = "mkdocs serve", "read the site in a browser"
_NEXT_FOR_EXAMPLE = [_SERVE, ("pooldocs test", "run the tutorials on a simulated cluster")]
_NEXT = [
    ("pooldocs sync --write --probe", "list your hosts in inventory.yml; run it where users submit jobs"),
    ("pooldocs wheels", "find a PyTorch build for their GPUs, then add it under `environments`"),
    _SERVE,
    ("pooldocs test --record", "run the tutorials on a simulated cluster, so that they show their output"),
]


@click.command("new")
@new_folder
@click.option("--example", is_flag=True, help="Start with the invented example pools and their records.")
def command(folder: Path, example: bool) -> None:
    """Write a new site into DIR. Its tutorials come from pooldocs. No file is overwritten."""
    files = site_files(example)
    write_new(folder, files)
    click.echo(f"Wrote {len(files)} files to {folder}. Next:\n\n  cd {shlex.quote(str(folder))}")
    for step, why in _NEXT_FOR_EXAMPLE if example else _NEXT:
        click.echo(f"  {step:<31}# {why}")
    click.echo()
    if not example:
        click.echo("If you already have an inventory.yml, copy it over the new one, and skip `sync` and `wheels`.")
    click.echo("WRITING.md there shows how to add a tutorial of your own.")
    if "file://" in requirement():
        click.echo(f"This pooldocs came from a local path. Before you push, give GitHub its address in {REQUIREMENTS}.")
