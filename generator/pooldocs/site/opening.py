"""Opens a site folder: its inventory, pages and records, and all findings about them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Any

from pooldocs import checks
from pooldocs.base.codes import Code
from pooldocs.base.files import read_text
from pooldocs.base.findings import BadInput, Finding, errors
from pooldocs.base.garbage import uncollected
from pooldocs.base.wording import listed
from pooldocs.expand import Renderer
from pooldocs.inventory import Inventory, parse_inventory, read_inventory
from pooldocs.languages.yaml.tree import parse_tree
from pooldocs.publish import Publication, publish
from pooldocs.records import Record, read_record, record_file, standing
from pooldocs.tutorial import Page, Walk

_PAGE_ENDINGS = (".md", ".markdown")


@dataclass(frozen=True)
class Settings:
    """What mkdocs.yml says about where the pages are."""

    docs: str = "docs"
    pages: Sequence[str] = ("*",)


@dataclass(frozen=True)
class Site:
    folder: Path
    settings: Settings
    inventory: Inventory
    pages: list[Page]
    records: dict[str, Record] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    @property
    def walks(self) -> list[Walk]:
        return [walk for page in self.pages for walk in page.walks if walk.steps]

    def publish(self) -> Publication:
        """Raises BadInput if there is any error."""
        if failures := errors(self.findings):
            raise BadInput(*failures)
        return publish(self.pages, self.records, self.inventory.example)


def read_settings(folder: Path) -> Settings:
    """For the commands. Under MkDocs, the plugin is told."""
    path = next((path for path in (folder / "mkdocs.yml", folder / "mkdocs.yaml") if path.exists()), None)
    tree: Any = parse_tree(read_text(path, path.name), path.name)[0] if path else None
    config = tree if isinstance(tree, dict) else {}
    plugins = config.get("plugins")
    entries = (entry for entry in (plugins if isinstance(plugins, list) else [plugins]) if isinstance(entry, dict))
    options: dict[str, Any] = next(
        (entry["pooldocs"] for entry in entries if isinstance(entry.get("pooldocs"), dict)), {}
    )
    pages = options.get("pages") or "*"
    docs = os.path.relpath(folder / str(config.get("docs_dir") or "docs"), folder)
    return Settings(docs, [str(glob) for glob in (pages if isinstance(pages, list) else [pages])])


def _page_uris(docs: Path, globs: Sequence[str]) -> Iterator[str]:
    # `*` also matches `/`, so `**/` adds nothing. A glob may start at the docs folder or at its parent.
    patterns = [glob.replace("**/", "*").removeprefix("./") for glob in globs]
    for folder, folders, names in os.walk(docs, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            uri = Path(folder, name).relative_to(docs).as_posix()
            is_page = name.endswith(_PAGE_ENDINGS) and not name.startswith(".")
            if is_page and any(fnmatchcase(uri, p) or fnmatchcase(f"{docs.name}/{uri}", p) for p in patterns):
                yield uri


@lru_cache(maxsize=1)
def _checked_inventory(text: str, file: str) -> tuple[Inventory, list[Finding]]:
    """Kept by content, so that under `mkdocs serve` a prose edit parses nothing again and nothing goes stale."""
    inventory = parse_inventory(text, file)
    return inventory, [finding for pool in inventory.pools for finding in checks.check_pins(pool)]


def _read_records(site: Site) -> Iterator[Finding]:
    for walk in site.walks if (site.folder / "records").is_dir() else ():
        for file in (record_file(walk, "live"), record_file(walk, "rehearsal")):
            try:
                if record := read_record(site.folder, file):
                    site.records[file] = record
            except BadInput as problem:
                yield from problem.findings
        for record, changed in standing(walk, site.records).expired:
            message = f"The {record.kind} record of {walk.name} is out of date: the {listed(changed)} changed."
            fix = f"Run `pooldocs test {'--live ' * (record.kind == 'live')}--record {walk.page}`."
            yield Finding(Code.OUT_OF_DATE, record_file(walk, record.kind), 1, message, fix)


def render_pages(folder: Path, settings: Settings, inventory: Inventory) -> tuple[Renderer, list[Page]]:
    renderer = Renderer(folder, settings.docs, list(_page_uris(folder / settings.docs, settings.pages)), inventory)
    return renderer, renderer.pages()


@uncollected()
def open_site(folder: Path, settings: Settings | None = None) -> Site:
    """Raises BadInput only if the inventory cannot be read. Everything else is in the site's findings."""
    settings = settings or read_settings(folder)
    inventory, about_pins = _checked_inventory(*read_inventory(folder))
    renderer, pages = render_pages(folder, settings, inventory)
    site = Site(folder, settings, inventory, pages)
    about_inventory = [*about_pins, *checks.check_software(inventory, site.walks)]
    found = [
        *about_inventory,
        *(finding for page in pages for finding in page.findings),
        # A bad pin is one cause, whatever it does to each job file.
        *(f for f in checks.check_requests(site.walks) if f.code != Code.WRONG_CARD or not errors(about_pins)),
        *checks.check_syntax(action.snippet for walk in site.walks for action in walk.actions),
        *checks.check_prose(inventory, pages, renderer.snippets.sources),
        *checks.check_unused(renderer.snippets.paths(), renderer.snippets.sources, pages),
        *(f for f in list(_read_records(site)) if f.code != Code.OUT_OF_DATE or not errors(about_inventory)),
    ]
    site.findings.extend(_one_per_cause(checks.without_allowed(found, folder)))
    return site


def _one_per_cause(findings: list[Finding]) -> list[Finding]:
    """A snippet is checked once for each walk that shows it, but a mistake on one of its lines is one mistake."""
    first = {(f.file, f.line, f.code, "" if f.code.row.per_walk else f.message): f for f in reversed(findings)}
    return sorted(first.values(), key=lambda finding: (finding.severity, finding))
