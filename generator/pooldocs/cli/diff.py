"""`pooldocs diff`"""

import difflib
import os
from collections.abc import Sequence

import click

from pooldocs import series
from pooldocs.base.files import MAX_PAGE
from pooldocs.base.wording import counted, suggestion
from pooldocs.cli._packaged import sources_with_series
from pooldocs.site import Site, open_site
from pooldocs.site.overrides import Override, renewed_lock

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def _chosen(site: Site, files: Sequence[str]) -> list[Override]:
    paths, known = [os.path.relpath(file or ".") for file in files], [each.path for each in site.overrides]
    for path in paths:
        if path not in known and not any(page.extends for page in site.pages_called(path)):
            hint = suggestion(path, known, "overrides")
            raise click.BadParameter(f"`{path}` replaces nothing of the series. {hint}", param_hint="FILE")
    return [each for each in site.overrides if each.path in paths or not paths]


def _show(old: str, new: str, old_title: str, new_title: str) -> None:
    for line in difflib.unified_diff(old.splitlines(), new.splitlines(), old_title, new_title, lineterm=""):
        click.secho(line, fg=_COLOURS.get(line[0]))


def _show_own_edits(site: Site, overrides: Sequence[Override]) -> None:
    for each in overrides:
        if each.block:
            click.echo(f"{each.path}:{each.line} replaces {each.original}.")
        else:
            _show(each.as_in(site.lock) or each.today, site.sources.text(each.path, MAX_PAGE), "the series", each.path)


def _show_changes(site: Site, overrides: Sequence[Override]) -> None:
    for each in overrides:
        if (earlier := each.as_in(site.lock)) is None:
            click.echo(f"{each.path}: series.lock does not tell which version of {each.original} this replaces.")
        else:
            _show(earlier, each.today, f"{each.original}, as {each.path} replaced it", f"{each.original}, today")
    changed = [each for each in overrides if each.has_changed(site.lock)]
    click.echo(f"{counted(len(overrides), 'override').capitalize()}, {counted(len(changed), 'changed original')}.")


@click.command("diff")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--mine", is_flag=True, help="Show your own edits instead: how each FILE differs from its original.")
@click.option("--accept", is_flag=True, help="Note in series.lock that you have reviewed the changes.")
def command(files: tuple[str, ...], mine: bool, accept: bool) -> None:
    """Show how a new release has changed the originals of the files that you override.

    Without a FILE, show this for every page, block and snippet that the site overrides.
    """
    sources = sources_with_series()
    lock = series.Lock.read(sources.folder)  # a damaged lock ends the command
    site = open_site(sources.folder, sources.settings)
    overrides = _chosen(site, files)
    if mine:
        _show_own_edits(site, overrides)
    elif not accept:
        _show_changes(site, overrides)
    if accept:
        accepted = {each.name for each in overrides}
        renewed_lock(lock, [each for each in site.overrides if each.name not in accepted]).write(site.folder)
        click.echo(f"Wrote {series.LOCK}, with today's originals of {counted(len(overrides), 'override')}.")
