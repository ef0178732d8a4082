"""Opens a site's folder: renders its templates, reads its records, and collects every finding about it."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from pooldocs import series
from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding, errors
from pooldocs.base.passed import Passed
from pooldocs.base.wording import listed
from pooldocs.check.allow import without_allowed
from pooldocs.check.asking import Inquiry
from pooldocs.check.baseline import Baseline
from pooldocs.check.checker import check_pool
from pooldocs.check.plain_docs import PlainDocs
from pooldocs.check.readers import read_document
from pooldocs.check.site_docs import plain_docs_of
from pooldocs.check.tutorials import check_tutorials
from pooldocs.pages.expand import expand
from pooldocs.pages.publish import Publication, publish
from pooldocs.pool.inventory import Inventory, parse_inventory, read_inventory, with_module_lists
from pooldocs.pool.inventory.loader import MAX_SIZE
from pooldocs.series.sources import Settings, Sources
from pooldocs.site.config import read_config
from pooldocs.site.finding_causes import PageAndWalk, moved_to_causes, where_found
from pooldocs.site.outdated_records import expired_records, own_inputs
from pooldocs.site.overrides import Override, changed_originals, overrides_of, read_lock, same_addresses
from pooldocs.site.unrendered import unrendered_pages
from pooldocs.tutorial import Document, Page, Walk
from pooldocs.tutorial.records import Records, read_records, record_file
from pooldocs.tutorial.records.format import KINDS


@dataclass(frozen=True)
class Site:
    sources: Sources
    inventory: Inventory
    pages: list[Page]
    walks: list[Walk]  # those with steps
    records: Records
    findings: list[Finding]
    lock: series.Lock | None = None
    included: Mapping[str, set[str]] = field(default_factory=dict)  # the files that each page includes, by its path

    @property
    def folder(self) -> Path:
        return self.sources.folder

    @cached_property
    def overrides(self) -> list[Override]:
        return overrides_of(self.sources, self.pages)

    @property
    def lacks_lock(self) -> bool:
        return bool(self.sources.originals) and not (self.folder / series.LOCK).exists()

    def pages_called(self, name: str) -> list[Page]:
        """Return the pages, one for each pool, of the template with this path or with this name in the series."""
        path = (self.folder / name).resolve()
        found = [page for page in self.pages if (self.folder / page.path).resolve() == path]
        return found or [page for page in self.pages if self.sources.originals.get(page.path) == name]

    def page_of(self, walk: Walk) -> Page:
        return next(page for page in self.pages if walk in page.walks)

    def own_inputs(self, walk: Walk) -> str:
        return own_inputs(self.page_of(walk), self.sources, self.inventory)

    def findings_about(self, page: Page) -> list[Finding]:
        """Return the findings in a page, its snippets and its records."""
        records = (record_file(walk, kind) for walk in page.walks for kind in KINDS)
        files = {page.path, page.extends, *page.snippets, *records, *(finding.file for finding in page.findings)}
        return [finding for finding in self.findings if files.intersection(finding.files)]

    def at_its_cause(self, finding: Finding, page: Page, walk: Walk | None = None) -> Finding:
        """Move a test run's finding out of a packaged file, to the place where the site can mend its cause."""
        if not self.sources.is_packaged(finding.file):
            return finding
        return moved_to_causes({finding: PageAndWalk(page, walk)}, self.inventory, self.sources)[0]

    def publish(self) -> Publication:
        """Return the site's Markdown and downloads. Raises BadInput if there is any error."""
        if failures := errors(self.findings):
            raise BadInput(*failures)
        return publish(self.pages, self.records, self.inventory)


def _commented_file(path: str, text: str) -> Document | None:
    return read_document(path, text) if "allow" in text else None


def _without_allowed(findings: Iterable[Finding], site: Site, cache: Cache) -> list[Finding]:
    def document_of(path: str) -> Document | None:
        with suppress(BadInput):
            return cache.call(_commented_file, path, site.sources.text(path, MAX_SIZE))
        return None

    return without_allowed(dict.fromkeys(findings), document_of)


def _without_allowable(findings: list[Finding], site: Site, cache: Cache) -> list[Finding]:
    """Leave out the findings about the site itself that a comment allows. Only a few codes can be allowed."""
    allowable = (finding for finding in findings if finding.code.row.allowable)
    return [*(each for each in findings if not each.code.row.allowable), *_without_allowed(allowable, site, cache)]


def _at_their_causes(site: Site, findings: list[Finding], cache: Cache) -> list[Finding]:
    packaged = {each: where_found(each, site.pages, cache) for each in findings if site.sources.is_packaged(each.file)}
    moved = moved_to_causes(packaged, site.inventory, site.sources)
    return [each for each in findings if each not in packaged] + _without_allowable(moved, site, cache)


def _in_options(sources: Sources) -> list[Finding]:
    selection = sources.settings.selection
    return read_config(sources.folder).mistakes_in(selection) if selection and selection.mistakes else []


def _no_pages(site: Site) -> Iterator[Finding]:
    if any(not page.hidden for page in site.pages):
        return
    settings = site.sources.settings
    if site.pages:
        cause, fix = "that is not excluded", "Check `exclude_docs` and `draft_docs` in mkdocs.yml."
    elif list(settings.pages) != ["*"]:
        cause, fix = f"that matches {listed(settings.pages, 'or') or '`pages`'}", "Check the plugin's `pages` option."
    else:
        cause, fix = "at all", "Write an index.md there, or check `docs_dir` in mkdocs.yml."
    yield Finding(Code.NO_PAGES, "mkdocs.yml", 1, f"The folder {settings.docs} has no page {cause}.", fix)


def included_templates(docs: PlainDocs) -> Iterator[Finding]:
    """Report each plain page that would publish the Jinja source of a template, since it includes that file."""
    for page, line, target in docs.reading.included_templates:
        if re.search(rb"\{[{%]", target.read_bytes()):
            name = os.path.relpath(target, docs.start)
            message = f"This includes the template `{name}`, and would show its source in place of its result."
            yield Finding(Code.BAD_PATH, page, line, message, "Link to that page instead.", subject=name)


def _included_files(docs: PlainDocs) -> dict[str, set[str]]:
    included: dict[str, set[str]] = {}
    for (page, _), target in docs.reading.included.items():
        included.setdefault(page, set()).add(os.path.relpath(target, docs.start))
    return included


def _with_typed_text(found: list[Finding], site: Site, docs: PlainDocs, inquiry: Inquiry | None) -> list[Finding]:
    """Add the mistakes that the authors have typed into their pages, and take out what the baseline excuses.

    Such a mistake is a warning. An error stops the build, so no baseline excuses it."""
    typed = docs.judged(site.inventory, inquiry=inquiry).findings
    stopping = errors(found)
    warnings = _one_per_cause([each for each in found if each.severity != "error"], site)
    warnings += (replace(each, lenient=True) for each in typed)
    if baseline := site.sources.settings.baseline:
        try:
            warnings = Baseline(Path(baseline), docs).split(warnings)[0]
        except BadInput as problem:
            return [*found, *problem.findings]
    return [*stopping, *warnings, *included_templates(docs)]


def _findings(site: Site, unreadable: list[Finding], cache: Cache, inquiry: Inquiry | None) -> list[Finding]:
    """Return the findings about the inventory, the settings, the templates, their steps and their records."""
    pools = site.inventory.pools
    in_pools = [finding for pool in pools for finding in cache.call(check_pool, pool)]
    if site.inventory.example:  # its pages show the caveats, and nobody can mend an invented GPU
        in_pools = [finding for finding in in_pools if finding.code != Code.CAVEAT]
    in_tutorials = _without_allowed(check_tutorials(site.pages, site.sources, pools, cache, inquiry), site, cache)
    others = [
        *in_pools,
        *_in_options(site.sources),
        *_no_pages(site),
        *unrendered_pages(site.sources),
        *same_addresses(site.sources, site.pages),
        *changed_originals(site.overrides, site.lock),
        *(finding for page in site.pages for finding in page.findings),
        *unreadable,
    ]
    # An error in the inventory is one cause, whatever it does to each job file and record.
    if errors([*in_pools, *(each for each in in_tutorials if each.file == pools[0].file)]):
        in_tutorials = [finding for finding in in_tutorials if finding.code != Code.WRONG_CARD]
    else:
        others += expired_records(site.pages, site.records, site.sources, site.inventory, site.lock)
    return _at_their_causes(site, [*_without_allowable(others, site, cache), *in_tutorials], cache)


def _one_per_cause(findings: list[Finding], site: Site) -> list[Finding]:
    """Return one finding for each mistake, although a snippet is checked once for each test run that shows it."""
    first: dict[object, Finding] = {}
    for finding in findings:
        is_in_a_step = finding.code.row.per_walk and finding.file != site.inventory.pools[0].file
        fault = finding.code if is_in_a_step and not finding.origins else finding.cause
        first.setdefault(finding.cause if finding.once else (finding.file, finding.line, fault), finding)
    return sorted(first.values(), key=lambda finding: (finding.severity, finding))


def open_site(
    folder: Path,
    settings: Settings | None = None,
    cache: Cache | None = None,
    inquiry: Inquiry | None = None,
    with_typed_text: bool = True,
) -> Site:
    """Render and check a site. Raises BadInput if mkdocs.yml or the inventory cannot be read.

    A caller that opens the site repeatedly passes the same `cache`, which goes by content and so cannot be stale.
    Without `with_typed_text`, the caller checks the prose and code blocks of the pages itself."""
    cache = cache or Cache()
    sources = Sources(folder, settings or read_config(folder).settings())
    inventory = with_module_lists(cache.call(parse_inventory, *read_inventory(folder)), folder, cache)
    pages = expand(sources, inventory, cache)
    walks = [walk for page in pages for walk in page.walks if walk.steps]
    records, damaged = read_records(folder, walks)
    lock, about_lock = read_lock(sources)
    site = Site(sources, inventory, pages, walks, records, [], lock)
    if inquiry:
        inquiry.pools = inventory.pools
    cache.passed = None if inquiry else Passed(inventory.texts)
    found = _findings(site, [*damaged, *about_lock], cache, inquiry)
    if with_typed_text:
        docs = plain_docs_of(sources, pages, inventory, cache)
        found = _with_typed_text(found, site, docs, inquiry)
        site = replace(site, included=_included_files(docs))
    if cache.passed:
        cache.passed.save()
    cache.passed = None
    cache.forget_unused()
    return replace(site, findings=_one_per_cause(found, site))
