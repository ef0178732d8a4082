"""`pooldocs check PATH...`"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.files import read_text
from pooldocs.base.findings import BadInput, Finding, errors
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import counted, listed
from pooldocs.check.asking import Inquiry
from pooldocs.check.baseline import Baseline
from pooldocs.check.checker import Report
from pooldocs.check.plain_docs import PlainDocs, read_plain_docs
from pooldocs.check.readers import Reading
from pooldocs.check.rules import other_scheduler
from pooldocs.cli._options import choose_pool
from pooldocs.pool.inventory import Inventory, find_inventory, parse_inventory, with_module_lists
from pooldocs.pool.inventory.loader import MAX_SIZE

if TYPE_CHECKING:  # it imports Jinja, which plain docs do without
    from pooldocs.cli._check_site import SitePart

_WITHOUT_INVENTORY = (
    "There is no inventory, so only what holds on every cluster was checked, such as options. With one, these are too: "
    "GPUs, partitions, features, limits, modules and pins.\n"
    "Make it with `pooldocs sync --write` on a host where users submit jobs, or name it with --inventory."
)
_MOST_DOUBTS = 5


class Options(NamedTuple):
    inventory: Path | None
    pool: str | None
    exclude: Sequence[str]
    baseline: Path | None
    write_baseline: bool
    inquiry: Inquiry | None = None


def _inventory_path(paths: Sequence[Path]) -> Path | None:
    """Look in the current folder, then in the first path and the folders above it, within its repository."""
    first = paths[0].absolute()
    for folder in (Path(), *([first] if first.is_dir() else []), *first.parents):
        if (path := find_inventory(folder)).exists() and (folder == Path() or _is_ours(path)):
            return path
        if folder != Path() and (folder / ".git").exists():
            break
    return None


def _is_ours(path: Path) -> bool:
    """Ansible's inventory has the same file name."""
    return "pools" in read_text(path, str(path), MAX_SIZE).lower()


def _at_their_places(doubts: Sequence[Finding]) -> Iterator[str]:
    """Yield each doubt once, at the first request that raises it."""
    for same in grouped(doubts, lambda doubt: doubt.explanation):
        first, *others = dict.fromkeys(f"{each.file}:{each.line}" for each in same)
        place = f"{first} and {counted(len(others), 'more place')}" if others else first
        yield f"{place}: note: {' '.join(same[0].explanation.splitlines())}"


def _notes(reading: Reading, report: Report, inventory: Inventory | None) -> Iterator[str]:
    """Yield sentences that say what was and was not checked."""
    if report.jobs or not reading.rendered or not all(document.is_template for document in reading.documents):
        yield f"Read {counted(len(reading.documents), 'file')} with {counted(len(report.jobs), 'request')}."
    if reading.rendered:
        files = counted(len(reading.rendered), "file")
        yield f"Rendered and checked {files} of the site's templates and snippets, with the jobs that they show."
    if report.allowed:
        yield f"`pooldocs: allow` comments hide {counted(report.allowed, 'finding')}."
    if reading.left_out:
        yield f"Left out by `unchecked_docs` or `--exclude`: {listed(reading.left_out, most=4)}."
    if reading.history:
        yield f"Left out as history, unless you name them: {listed(reading.history, most=3)}."
    if reading.archived:
        yield f"Not checked, since they say that they are drafts or past: {listed(reading.archived, most=3)}."
    if reading.unknown_pages:
        yield f"Not read, since pooldocs does not know their format: {listed(reading.unknown_pages, most=3)}."
    yield from other_scheduler.notes(example for document in reading.documents for example in document.examples)
    unknown = list({each.subject: each for each in report.unknown_builds}.values())
    yield from (f"{each.file}:{each.line}: note: {each.message}" for each in unknown[:_MOST_DOUBTS])
    if others := [each.subject for each in unknown[_MOST_DOUBTS:]]:
        yield f"These builds are unknown too, or fail on a few GPUs: {listed(others)}."
    if reading.unfound:
        yield f"Includes that were not found, and so not checked: {listed(reading.unfound, most=3)}."
    if inventory is None:
        yield _WITHOUT_INVENTORY
    elif empty := [pool for pool in inventory.pools if not pool.hosts]:
        yield f"Pool {listed(empty)} has no hosts, so it judges nothing. Run `pooldocs sync --write`."
    pools = inventory.pools if inventory else ()
    with_list = {pool.scheduler for pool in pools if pool.modules}
    if without := [pool for pool in pools if pool.scheduler in with_list and not pool.modules]:
        yield f"Pool {listed(without)} has no module list, so no list judges an example that may be meant for it."
    examples = (example for document in reading.documents for example in document.examples)
    if pools and not with_list and any("module load " in example.text for example in examples):
        fix = "To add one, run `pooldocs sync --write` on the cluster."
        yield f"The inventory has no list of modules, so most modules are not checked. {fix}"
    doubts = [*dict.fromkeys(report.doubts), *_at_their_places(report.unjudged)]
    yield from doubts[:_MOST_DOUBTS]
    if len(doubts) > _MOST_DOUBTS:
        yield f"The inventory lacks what {counted(len(doubts) - _MOST_DOUBTS, 'more condition')} would need."


def _load_inventory(path: Path | None) -> Inventory | None:
    if path is None:
        return None
    return with_module_lists(parse_inventory(read_text(path, str(path), MAX_SIZE), str(path)), path.parent)


def may_use_the_plugin(config: Path) -> bool:
    """A quick look, which spares other MkDocs sites the imports that opening a site needs."""
    with suppress(OSError):
        return re.search(rb"pooldocs|INHERIT", config.read_bytes()) is not None
    return False


def _site_part(inventory_path: Path | None, paths: Sequence[Path], inquiry: Inquiry | None) -> "SitePart | None":
    """Return what the paths select of the pooldocs site that this inventory belongs to, if there is such a site."""
    folder = inventory_path.parent if inventory_path else Path()
    if not any(map(may_use_the_plugin, folder.glob("mkdocs.y*ml"))) or inventory_path != find_inventory(folder):
        return None
    from pooldocs.cli._check_site import SitePart

    return SitePart.open(folder, paths, inquiry)


def _read(
    paths: Sequence[Path],
    inventory_path: Path | None,
    left_out: Sequence[str],
    templates: dict[Path, bool] | None = None,
) -> PlainDocs:
    home = inventory_path.resolve().parent if inventory_path else Path.cwd()
    return read_plain_docs(paths, Path.cwd(), home, left_out, Cache(), templates)


def open_docs(paths: Sequence[Path], inventory_path: Path | None) -> tuple[PlainDocs, Inventory | None]:
    """Read the files below the paths, and the inventory if there is one. Raises BadInput."""
    path = inventory_path or _inventory_path(paths)
    inventory = _load_inventory(path)
    return _read(paths, path, inventory.unchecked_docs if inventory else ()), inventory


def check_paths(paths: Sequence[Path], options: Options) -> tuple[list[Finding], list[str]]:
    """Return the findings to show, and the notes to print below them. Raises BadInput."""
    inventory_path = options.inventory or _inventory_path(paths)
    site = _site_part(inventory_path, paths, options.inquiry)
    files = [path for path in paths if os.access(path, os.F_OK)]
    if absent := [path for path in paths if path not in files and not (site and site.has_page(path))]:
        raise click.BadParameter(f"Path '{absent[0]}' does not exist.", param_hint="'[PATH]...'")
    inventory = site.inventory if site else _load_inventory(inventory_path)
    if options.pool and not inventory:
        raise click.UsageError("--pool needs an inventory. Name it with --inventory.")
    only = choose_pool(inventory, options.pool) if inventory and options.pool else None
    left_out = [*(inventory.unchecked_docs if inventory else ()), *options.exclude]
    docs = _read(files, inventory_path, left_out, site.templates if site else None)
    is_empty = not (
        docs.reading.documents or docs.reading.archived or docs.reading.findings or all(map(Path.is_file, files))
    )
    if is_empty and not (site and site.has_templates):
        message = "There is no Markdown, reStructuredText, job file or shell script here that is not left out."
        raise BadInput(Finding(Code.NO_PAGES, str(files[0]), 1, message, "Name the folder of the docs' sources."))
    if options.inquiry and inventory:
        options.inquiry.pools = [only] if only else inventory.pools
    report = docs.judged(inventory, only, options.inquiry)
    in_site = list(site.findings(docs)) if site else []
    docs.reading.rendered = site.rendered_files(docs) if site else []
    stopping = errors(in_site)  # these stop the build, so no baseline excuses them
    findings = sorted({*report.findings, *in_site} - set(stopping))
    findings, notes = _with_baseline(findings, docs, options)
    if any(each.code == Code.BAD_REQUEST for each in errors(findings)):
        notes.append("A request with a `bad-request` error may have further faults, so check it again afterwards.")
    for pattern in (each for each in options.exclude if each in docs.reading.unused_patterns and each[:1] != "!"):
        notes.append(f"`--exclude {pattern}` matches nothing. Patterns are relative to {docs.base}.")
    for pattern in (each for each in docs.reading.unused_patterns if each not in options.exclude and each[:1] != "!"):
        if docs.names_no_file(pattern):
            notes.append(f"`{pattern}` in `unchecked_docs` matches nothing. Patterns are relative to {docs.base}.")
    return [*stopping, *findings], [*(_notes(docs.reading, report, inventory) if files else ()), *notes]


def _with_baseline(found: list[Finding], docs: PlainDocs, options: Options) -> tuple[list[Finding], list[str]]:
    """Write or apply the baseline, if there is one. Return the findings that remain, and notes about it."""
    if not options.baseline:
        return found, []
    baseline = Baseline(options.baseline, docs)
    if options.write_baseline:
        left = baseline.write(found)
        return left, [f"Wrote {counted(len(found) - len(left), 'finding')} to {options.baseline}."]
    new, mended = baseline.split(found)
    notes = [f"{options.baseline} excuses {counted(len(found) - len(new), 'finding')}."]
    if mended:
        notes.append(f"It also holds {counted(mended, 'mended one')}, which --write-baseline takes out.")
    return new, notes
