"""What `pooldocs sync` prints, and its exit status."""

import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from pooldocs import sync
from pooldocs.base.cache import Cache
from pooldocs.base.findings import errors, in_groups
from pooldocs.base.wording import counted, listed
from pooldocs.check.checker import check_pool
from pooldocs.check.plain_docs import PlainDocs, read_plain_docs
from pooldocs.check.site_docs import plain_docs_of
from pooldocs.pages.expand import expand
from pooldocs.pool.inventory import Inventory, Pool
from pooldocs.series.sources import Sources
from pooldocs.site import read_config

_MOST_LINES = 200


def _echo_some(lines: list[str]) -> None:
    rest = [f"  and {len(lines) - _MOST_LINES:,} more"] if len(lines) > _MOST_LINES else []
    click.echo("\n".join(lines[:_MOST_LINES] + rest))


def _report_drift(draft: sync.Draft, edited: sync.Draft, drift: list[sync.Difference]) -> None:
    folder = draft.path.parent
    sources, cache = Sources(folder, read_config(folder).settings()), Cache()
    effects = sync.Effects(draft, lambda inventory: expand(sources, inventory, cache))
    in_inventory = [one for one in drift if one.edits]  # no page prints the module list
    each = effects.of_each(in_inventory)
    pages = {one: f"\n    would change {', '.join(paths) or 'no generated page'}" for one, paths in each.items()}
    _echo_some([f"  {one.subject}: {one.text}{pages.get(one, '')}" for one in drift])
    if len(each) < len(in_inventory):
        click.echo(f"  Together they would change {', '.join(effects.of(edited)) or 'no generated page'}.")


def _plain_docs(folder: Path, inventory: Inventory) -> PlainDocs:
    """Read the plain docs of a site or repository. Any other folder may be a whole home, so only docs/ is read."""
    config, cache = read_config(folder), Cache()
    if config.tree:
        sources = Sources(folder, config.settings())
        return plain_docs_of(sources, expand(sources, inventory, cache), inventory, cache)
    signs = [
        folder / "conf.py",
        folder / "_config.yml",
        *(each / ".git" for each in (folder, *folder.absolute().parents)),
    ]
    is_tree = any(map(os.path.exists, signs))
    paths = [folder] if is_tree else [path for path in (folder / "docs", folder / "doc") if path.is_dir()]
    return read_plain_docs(paths, folder, folder, inventory.unchecked_docs, cache)


def _report_outdated_docs(folder: Path, before: Inventory, after: Inventory, written: bool) -> None:
    docs = _plain_docs(folder, before)
    earlier = {(each.file, each.line, each.cause) for each in docs.judged(before).findings}
    if new := [each for each in docs.judged(after).findings if (each.file, each.line, each.cause) not in earlier]:
        files = counted(len({each.file for each in new}), "plain file")
        click.echo(f"These changes {'have put' if written else 'would put'} {files} out of date:")
        _echo_some(in_groups(new).splitlines())


def _report_notes(comparison: sync.Comparison, before: Pool, after: Pool, written: bool) -> None:
    if lacking := [one for one in comparison.differences if not one.drift]:
        facts = listed((f"{one.subject} ({one.text})" for one in lacking), most=4)
        click.echo(f"{'Filled in' if written else 'Not in the inventory yet, and filled in by --write'}: {facts}.")
    if comparison.kept:
        click.echo(f"Left as it is, because of `pooldocs: keep`: {listed(comparison.kept)}.")
    for line in [*comparison.notes, *comparison.unnamed]:
        click.echo(str(line))
    if comparison.drift:
        earlier = {finding.cause for finding in check_pool(before)}
        if new := [finding for finding in errors(check_pool(after)) if finding.cause not in earlier]:
            click.echo(f"With these changes, the site {'does' if written else 'would'} not build:")
            _echo_some([str(finding) for finding in new])


def report(
    draft: sync.Draft, edited: sync.Draft, pool: Pool, comparison: sync.Comparison, source: str, write: bool
) -> None:
    drift = comparison.drift
    counts = {"host": comparison.compared, "environment": 0 if comparison.compared else comparison.environments}
    counts["module"] = len(comparison.modules.new) if comparison.modules and comparison.modules.old else 0
    about = listed(counted(count, noun) for noun, count in counts.items() if count)
    if drift:
        click.echo(f"Pool {pool.name} has {counted(len(drift), 'difference')} from {source}:")
    if drift and write:
        _echo_some([f"  {one.subject}: {one.text}" for one in drift])
    elif drift:
        _report_drift(draft, edited, drift)
    elif about and not comparison.unnamed:
        click.echo(f"No drift: pool {pool.name} agrees with {source} about {about}.")
    before, after = draft.inventory, edited.inventory
    if change := comparison.modules:
        before, after = change.applied(draft, change.old), change.applied(edited, change.new)
    _report_notes(comparison, before.pools[pool.name], after.pools[pool.name], write)
    if drift and (pool.hosts or pool.module_list):  # a first reading is no change
        _report_outdated_docs(draft.path.parent, before, after, write)


def report_probe(learned: sync.Comparison, written: bool) -> None:
    for note in learned.notes:
        click.echo(note)
    if lines := [f"  {one.subject}: {one.text}" for one in learned.differences if one.text]:
        click.echo("Filled in from the probe:" if written else "Learned by the probe, and filled in by --write:")
        _echo_some(lines)
    if learned.kept:
        click.echo(f"Not filled in, because of `pooldocs: keep`: {listed(learned.kept)}.")


def conclude(draft: sync.Draft, comparisons: list[sync.Comparison], write: bool, changed: bool) -> NoReturn:
    drift = any(comparison.drift for comparison in comparisons)
    if write:
        for change in (each.modules for each in comparisons if each.modules and each.modules.is_changed):
            click.echo(f"Wrote {change.path.relative_to(draft.path.parent)}.")
        click.echo(f"Wrote {draft.path.name}." if changed else f"{draft.path.name} is unchanged.")
        if draft.inventory.example and any(comparison.drift and comparison.compared for comparison in comparisons):
            click.echo("It still says `example: true`. Remove that line once its hosts are your own.")
    elif drift:
        click.echo("Run this again with --write to bring the inventory up to date.")
    sys.exit(1 if not write and (drift or any(comparison.unnamed for comparison in comparisons)) else 0)
