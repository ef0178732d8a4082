"""Chooses the tests that `pooldocs test` runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding, errors
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed, suggestion
from pooldocs.check.plain_docs import PlainDocs, read_plain_docs
from pooldocs.check.site_docs import plain_docs_of, templates_of
from pooldocs.cli._check_paths import may_use_the_plugin, open_docs
from pooldocs.cli._options import choose_pool
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Inventory, find_inventory
from pooldocs.site import Site, open_site, read_config
from pooldocs.site.plain_tests import plain_walks
from pooldocs.tutorial import Page, Walk


@dataclass(frozen=True)
class Wanted:
    """What the command line asks for."""

    names: Sequence[str]
    live: bool
    pool: str | None
    model: str | None
    once: bool
    inventory: Path | None


@dataclass(frozen=True)
class Selection:
    site: Site | None  # None where there are only plain docs
    walks: list[Walk]
    findings: list[Finding]  # the errors that were found before anything ran


def _for_model(walks: list[Walk], name: str) -> list[Walk]:
    names = {catalog.model_key(walk.model.name): walk.model.name for walk in walks if walk.model}
    key = catalog.model_key(name)
    chosen = [names[key]] if key in names else [full for other, full in names.items() if key in other]
    if len(chosen) != 1:
        hint = f"It fits {listed(chosen)}." if chosen else suggestion(name, names.values(), "GPU models")
        raise click.BadParameter(
            f"`{name}` does not name exactly one GPU model that these pages test. {hint}", param_hint="--model"
        )
    return [walk for walk in walks if walk.model and walk.model.name == chosen[0]]


def _once(walks: list[Walk]) -> list[Walk]:
    return [same[0] for same in grouped(walks, lambda walk: (walk.page, walk.pool.scheduler))]


def _no_walk(site: Site | None, pages: Sequence[Page], wanted: Wanted, inventory: Inventory) -> Finding:
    message = "There is nothing to test."
    if not (site and pages):
        fix = "Put the comment `pooldocs: run` above the blocks of a page, or name a job file."
        return Finding(Code.NO_WALK, wanted.names[0] if wanted.names else inventory.file, 1, message, fix)
    page = "a page with a `run` step and `live: true`" if wanted.live else "a page with a `run` step"
    fix = f"A test needs {page}, and a pool that has its `needs`."
    if all(page.packaged and page.hidden for page in pages):
        return Finding(Code.NO_WALK, "mkdocs.yml", 1, message, "Add the page to the plugin's `series`, or unhide it.")
    if len(pages) == 1:
        return site.at_its_cause(Finding(Code.NO_WALK, pages[0].path, 1, message, fix), pages[0])
    return Finding(Code.NO_WALK, inventory.file, 1, message, fix)


def _site(wanted: Wanted) -> Site | None:
    """Open the site in the current folder, unless the docs there are made with another tool or without the plugin."""
    folder = Path.cwd()
    configs = list(folder.glob("mkdocs.y*ml"))
    is_other = not any(map(may_use_the_plugin, configs)) and (configs or not (folder / "snippets").is_dir())
    if wanted.inventory or (is_other and (wanted.names or find_inventory(folder).exists())):
        return None
    return open_site(folder, read_config(folder).settings(with_drafts=bool(wanted.names)))


def _is_a_template(page: Page) -> bool:
    """Tell whether a page's steps come from its Jinja. Those of any other page come from its marks."""
    return page.packaged or bool(page.findings) or not page.published or any(walk.steps for walk in page.walks)


def _templates(site: Site, name: str) -> list[Page]:
    """Return the templates that a name means. A folder means those below it."""
    folder = (site.folder / name).resolve()
    below = [page for page in site.pages if folder in (site.folder / page.path).resolve().parents]
    return [page for page in site.pages_called(name) or below if _is_a_template(page)]


def _docs(site: Site | None, paths: list[Path], wanted: Wanted) -> tuple[PlainDocs, Inventory]:
    if site is None:
        docs, inventory = open_docs(paths or [Path()], wanted.inventory)
        if inventory is None:
            raise click.UsageError("There is no inventory. Make it with `pooldocs sync --write`, or give --inventory.")
        return docs, inventory
    templates = list(filter(_is_a_template, site.pages))
    if not wanted.names:
        return plain_docs_of(site.sources, templates, site.inventory, Cache()), site.inventory
    known, left_out = templates_of(site.sources, templates), site.inventory.unchecked_docs
    return read_plain_docs(paths, site.folder, site.folder, left_out, Cache(), known), site.inventory


def select(wanted: Wanted, copies: Path) -> Selection:
    """Raises BadInput. The folders of job files are copied to `copies`."""
    site = _site(wanted)
    named = {name: _templates(site, name) if site else [] for name in wanted.names}
    for name in (name for name, pages in named.items() if not (pages or Path(name).exists())):
        hint = suggestion(name, (page.path for page in site.pages), "pages") if site else ""
        raise click.BadParameter(f"`{name}` is not a page of this site, or a file. {hint}", param_hint="PATH")
    pages = list(dict.fromkeys(page for own in named.values() for page in own)) if named else site.pages if site else []
    paths = [Path(name) for name, own in named.items() if not own or Path(name).is_dir()]
    docs, inventory = _docs(site, paths, wanted)
    if wanted.live and inventory.example:
        raise click.UsageError("This inventory says `example: true`. Its hosts are invented, so it cannot run live.")
    only = choose_pool(inventory, wanted.pool) if wanted.pool else None
    plain, findings = plain_walks(docs, paths, inventory.pools, only, copies, wanted.live)
    walks = [walk for page in pages for walk in page.walks if walk.runnable and (walk.live or not wanted.live)] + plain
    if wanted.live or only:  # a live run has one login host
        pool = only or choose_pool(inventory, None, lambda pool: any(walk.pool is pool for walk in walks))
        walks = [walk for walk in walks if walk.pool is pool]
    walks = _for_model(walks, wanted.model) if wanted.model is not None else walks
    walks = _once(walks) if wanted.once else walks
    if site and pages:
        others = {page.path for page in site.pages if page not in pages}
        if in_site := [finding for finding in errors(site.findings) if not others.issuperset(finding.files)]:
            # A rehearsal shows what such an error does. No job of such a site is sent to the real pool.
            walks, findings = [] if wanted.live else walks, [*in_site, *findings]
    if not (walks or findings):
        findings.append(_no_walk(site, pages, wanted, inventory))
    return Selection(site, walks, findings)
