"""What `pooldocs check` finds in a pooldocs site, whose templates must be rendered before they can be judged."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pooldocs.base.cache import Cache
from pooldocs.base.findings import Finding, errors
from pooldocs.base.wording import counted
from pooldocs.check.asking import Inquiry
from pooldocs.check.plain_docs import PlainDocs
from pooldocs.check.site_docs import templates_of
from pooldocs.pool.inventory import Pool
from pooldocs.series import LOCK
from pooldocs.site import Site, open_site, read_config
from pooldocs.site.config import options_by_name
from pooldocs.site.opening import included_templates


def _what_the_series_lacks(pools: Sequence[Pool]) -> Iterator[str]:
    """Tell the author why a pool gets few tutorials. Its readers are not told, since they cannot mend it."""
    for pool in pools:
        if not pool.hosts:
            yield f"Pool {pool} lists no worker, so most tutorials are left out. Add them with `pooldocs sync --write`."
        elif pool.models and not any(env.builds for env in pool.environments):
            yield (
                f"Pool {pool} has no environment with PyTorch, TensorFlow or JAX, so its GPU tutorials are left out. "
                "`pooldocs wheels` finds a suitable build."
            )


def check_site(inquiry: Inquiry | None) -> tuple[list[Finding], list[str]]:
    """Return the findings about the whole site in the current folder, and the notes to print below them."""
    site = open_site(Path.cwd(), inquiry=inquiry)
    notes = [
        f"{site.sources.page_path(page.uri)} {'is left out' if page.left_out else 'lacks a tab'}. {sentence}"
        for page in site.pages
        for sentence in page.why_omitted
    ]
    if site.sources.originals:
        notes += _what_the_series_lacks(site.inventory.pools)
    if site.overrides and site.lacks_lock:
        note = f"Without {LOCK}, nothing tells you when an override's original changes."
        notes.append(f"{note} `pooldocs diff --accept` writes it.")
    pages = {page.uri for page in site.pages if page.published and page.walks}
    return site.findings, [*notes, f"Rendered {counted(len(pages), 'page')}, and checked the jobs there."]


class SitePart:
    """The part of a site that some paths select. A path may also name a page of the packaged series."""

    def __init__(self, site: Site, paths: Sequence[Path]) -> None:
        self._site, self.inventory = site, site.inventory
        self._paths = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (a link keeps its own name)
        self._rendered = {page.path for page in site.pages if page.walks} | site.sources.own_snippets
        self._called = {path: site.pages_called(os.path.relpath(path, site.folder)) for path in paths}

    @classmethod
    def open(cls, folder: Path, paths: Sequence[Path], inquiry: Inquiry | None) -> "SitePart | None":
        """Return None if the folder's mkdocs.yml does not use the plugin. Raises BadInput."""
        config = read_config(folder)
        if "pooldocs" not in options_by_name(config.tree.get("plugins")):
            return None
        opened = partial(open_site, Path(os.path.abspath(folder)), cache=Cache(), with_typed_text=False)  # noqa: PTH100
        part = cls(opened(), paths)
        return cls(opened(inquiry=inquiry), paths) if inquiry and part.has_templates else part

    def has_page(self, path: Path) -> bool:
        return bool(self._called[path])

    @property
    def has_templates(self) -> bool:
        """Whether the paths select any template or snippet."""
        return any(self._called.values()) or any(map(self._is_below_a_path, self._rendered))

    @property
    def templates(self) -> dict[Path, bool]:
        """The file of each template, and whether it is to be read as text. Snippets are judged with their pages."""
        snippets = (self._site.folder / path for path in self._site.sources.own_snippets)
        return dict.fromkeys(snippets, False) | templates_of(self._site.sources, self._site.pages)

    def _is_below_a_path(self, file: str) -> bool:
        return any(map(Path(os.path.normpath(self._site.folder / file)).is_relative_to, self._paths))

    def _is_selected(self, file: str, docs: PlainDocs) -> bool:
        return self._is_below_a_path(file) and not docs.leaves_out(os.path.normpath(self._site.folder / file))

    def rendered_files(self, docs: PlainDocs) -> list[str]:
        """Return the selected templates and snippets, by the names that findings give them."""
        selected = (file for file in self._rendered if self._is_selected(file, docs))
        return [os.path.relpath(self._site.folder / file, docs.start) for file in selected]

    def findings(self, docs: PlainDocs) -> Iterator[Finding]:
        """Yield the findings in the selected files and pages. An error in the inventory stops any page's build."""
        site = self._site
        pages = [page for page in site.pages if self._is_selected(page.path, docs)]
        pages += (page for path, called in self._called.items() if not os.access(path, os.F_OK) for page in called)
        selected = {finding for page in pages for finding in site.findings_about(page)}
        if pages:
            selected.update(each for each in errors(site.findings) if each.file == site.inventory.pools[0].file)
        for finding in site.findings:
            if finding in selected or self._is_selected(finding.file, docs):
                yield replace(finding, file=os.path.relpath(site.folder / finding.file, docs.start))
        yield from included_templates(docs)
