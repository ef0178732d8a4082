"""`pooldocs check`"""

import sys
from pathlib import Path

import click

from pooldocs.base.findings import FORMATS, BadInput, errors
from pooldocs.base.wording import counted
from pooldocs.site import open_site


@click.command("check")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--format", "style", type=click.Choice(list(FORMATS)), default="text", help="`github` gives annotations.")
def command(strict: bool, style: str) -> None:
    """Find where the tutorials disagree with the inventory, without running anything."""
    try:
        findings = open_site(Path.cwd()).findings
    except BadInput as problem:
        findings = list(problem.findings)
    failures = errors(findings)
    if report := FORMATS[style](findings):
        click.echo(report)
    if style == "text":
        click.echo(
            f"{counted(len(failures), 'error').capitalize()}, {counted(len(findings) - len(failures), 'warning')}."
        )
    sys.exit(1 if failures or (strict and findings) else 0)
