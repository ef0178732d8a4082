"""A site as its author sees it while editing: published as far as it can be, with findings at their pages.

An error never takes an address away. A page that it would remove stays, and shows the error.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pooldocs.base.cache import Cache
from pooldocs.base.findings import BadInput, Finding, errors
from pooldocs.pages.expand import template_uris
from pooldocs.pages.publish import Publication, publish
from pooldocs.series.sources import Settings, Sources
from pooldocs.site.notices import Notice
from pooldocs.site.opening import Site, open_site
from pooldocs.tutorial import Page


@dataclass(frozen=True)
class Preview:
    publication: Publication = field(default_factory=Publication)
    findings: tuple[Finding, ...] = ()
    notices: Mapping[str, Notice] = field(default_factory=dict)  # by uri
    left_out: tuple[Page, ...] = ()


def _shown_files(sources: Sources) -> list[str]:
    return [uri for uri in sources.own_pages if not sources.is_hidden(uri)]


def _addresses(pages: Iterable[Page]) -> set[tuple[str, bool]]:
    return {(page.uri, page.published) for page in pages}


def _with_last_places(site: Site, last: Sequence[Page]) -> Iterator[Page]:
    """Yield the pages. One that has a mistake keeps its place in the menu, and its copies for other pools."""
    pools = site.inventory.pools.by_name
    uris = {page.uri for page in site.pages}
    for page in site.pages:
        earlier = [each for each in last if each.path == page.path and each.published] if page.findings else []
        kept = [each for each in earlier if each.uri == page.uri or (not page.copy_of and each.uri not in uris)]
        if not (kept and page.published):
            yield page
            continue
        for each in kept:
            pool = pools.get(each.pool.name) if each.pool else None
            yield replace(each, pool=pool, walks=(), findings=page.findings)


def _findings_by_page(site: Site) -> dict[str, list[Finding]]:
    """Return the findings of each page that is shown, by its uri. A page outside `pages` is not among the site's."""
    gone = {page.uri for page in site.pages if not page.published}
    by_file: dict[str, list[Finding]] = {}
    for finding in site.findings:
        by_file.setdefault(finding.file, []).append(finding)
    found = {}
    for uri in (uri for uri in _shown_files(site.sources) if uri not in gone):
        path = site.sources.page_path(uri)
        found[uri] = [each for file in (path, *sorted(site.included.get(path, ()))) for each in by_file.get(file, ())]
    for page in (page for page in site.pages if page.published):
        own = [*site.findings_about(page), *found.get(page.uri, ())]
        found[page.uri] = own if errors(own) else [*page.findings, *own]  # a site reports a shared cause only once
    return {uri: list(dict.fromkeys(findings)) for uri, findings in found.items()}


def _notices(
    own: Mapping[str, Sequence[Finding]], general: Sequence[Finding], templates: Collection[str]
) -> dict[str, Notice]:
    """Return each page's notice. A page that is no template shows only the general errors, and stays readable."""
    notices = {}
    for uri in {*own, *templates}:
        findings = own.get(uri, ())
        if uri in templates:
            notice = Notice(tuple(errors([*general, *findings])), tuple(findings), tuple(general))
        else:
            notice = Notice(tuple(errors(findings)), tuple(findings), elsewhere=tuple(errors(general)))
        if notice:
            notices[uri] = notice
    return notices


def _title(texts: Iterable[str | None]) -> str:
    """Return the first top-level heading that any of these texts has."""
    headings = (re.search(r"(?m)^# .+", text) for text in texts if text)
    return next((f"{heading[0]}\n" for heading in headings if heading), "")


def _without_tags(sources: Sources, uri: str) -> str | None:
    try:
        return re.sub(r"\{[{%].*?[}%]\}:? *", "", sources.page(uri))
    except BadInput:
        return None


def _emptied(
    publication: Publication, notices: Mapping[str, Notice], last: Publication, sources: Sources
) -> Publication:
    """Return the publication with only the titles of the pages that show errors, so that the menu stays as it was."""
    titles = {
        uri: _title([publication.markdown.get(uri), last.markdown.get(uri), _without_tags(sources, uri)])
        for uri, notice in notices.items()
        if notice.errors
    }
    return replace(publication, markdown=publication.markdown | titles, templates=publication.templates.union(titles))


def _stopped(
    sources: Sources, general: Sequence[Finding], own: Mapping[str, Sequence[Finding]], last: Publication
) -> Preview:
    """Show an error in the inventory or the settings at every template, since it puts in doubt which are left out."""
    shown = _shown_files(sources)
    templates = {*template_uris(sources), *last.copies, *last.templates.intersection(shown)}
    copies = dict.fromkeys(templates.intersection(sources.packaged_uris), "") | last.copies
    copies = {uri: front_matter for uri, front_matter in copies.items() if uri not in sources.docs_files}
    notices = _notices({uri: own.get(uri, ()) for uri in [*shown, *copies]}, general, templates)
    publication = replace(last, markdown={}, left_out=frozenset(), copies=copies, templates=frozenset())
    return Preview(_emptied(publication, notices, last, sources), tuple(general), notices)


def open_preview(folder: Path, settings: Settings, cache: Cache, last: Preview) -> Preview:
    try:
        site = open_site(folder, settings, cache)
    except BadInput as problem:
        return _stopped(Sources(folder, settings), problem.findings, {}, last.publication)
    site = replace(site, pages=list(_with_last_places(site, last.publication.navigation.pages)))
    own = _findings_by_page(site)
    placed = {finding for findings in own.values() for finding in findings}
    general = [finding for finding in site.findings if finding not in placed]
    publication = publish(site.pages, site.records, site.inventory)
    unrendered = {page.uri for page in site.pages if page.findings}
    rendered = {uri: text for uri, text in publication.markdown.items() if uri not in unrendered}
    publication = replace(publication, markdown=rendered)
    if errors(site.findings) and _addresses(site.pages) == _addresses(last.publication.navigation.pages):
        publication = replace(publication, navigation=last.publication.navigation)  # a broken tutorial is still one
    if errors(general):
        earlier = last.publication if last.publication.navigation.pages else publication
        return replace(_stopped(site.sources, general, own, earlier), findings=tuple(site.findings))
    templates = {page.uri for page in site.pages if page.published and (page.walks or page.findings)}
    notices = _notices(own, general, templates or own)
    publication = _emptied(publication, notices, last.publication, site.sources)
    return Preview(publication, tuple(site.findings), notices, tuple(page for page in site.pages if page.left_out))
