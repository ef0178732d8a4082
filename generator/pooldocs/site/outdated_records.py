"""Tells the author which records are out of date, and whether a new release of the series is why."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from pooldocs import series
from pooldocs.base.codes import Code
from pooldocs.base.files import MAX_SNIPPET
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed
from pooldocs.pool.inventory import Inventory
from pooldocs.series.sources import Sources
from pooldocs.tutorial import Page, Walk
from pooldocs.tutorial.records import Record, Records, basis_2, basis_3, record_file, status_of
from pooldocs.tutorial.records.stated_facts import digest, keys_of

_CHANGES_IN_A_PAGE = {"steps", "set-up"}  # any other change that outdates a record is in the inventory
_CALL = regex(r"\{\{\s*(?:run|save)\(.*|\bprovoke=\S+|\blook_for=\S+")


def _own_texts(page: Page, sources: Sources) -> Iterator[tuple[str, str]]:
    """Yield the path and text of each file of a page that is neither the series' nor an unedited copy."""
    for path in {page.path, *page.snippets}:
        if not sources.is_packaged(path):
            text = page.source if path == page.path else sources.text(path, MAX_SNIPPET)
            with suppress(BadInput):
                if text == series.text_of(sources.originals.get(path, path)):
                    continue
            yield path, text


def own_inputs(page: Page, sources: Sources, inventory: Inventory) -> str:
    """Return a digest of all that the site itself puts into a page's steps."""
    pools = {pool.name: keys_of(pool.entry, ("updated", "docs", "retired")) for pool in inventory.pools}
    return digest([pools, inventory.vars, dict(_own_texts(page, sources))])


def _changed_by_release(page: Page, differing: list[str], sources: Sources, lock: series.Lock | None) -> list[str]:
    """Return the series' files that have changed these steps since the lock. A page's prose is no part of a step."""

    def has_changed(path: str) -> bool:
        name = sources.originals[path]
        then, now = lock.texts.get(name, "") if lock else "", series.text_of(name)
        return _CALL.findall(then) != _CALL.findall(now) if name.endswith(".md") else then != now

    packaged = [path for path in dict.fromkeys([*page.snippets, page.path]) if lock and sources.is_packaged(path)]
    suspects = [path for path in packaged if path in differing or path.endswith(".md")]
    return list(dict.fromkeys(sources.originals[path] for path in suspects if has_changed(path)))


def _cause(
    page: Page, walk: Walk, record: Record, sources: Sources, inventory: Inventory, lock: series.Lock | None
) -> tuple[str, bool]:
    """Return why the steps of a page that uses the series have changed, and whether a new release is the reason."""
    if not any(map(sources.is_packaged, (page.path, *page.snippets))):
        return "", False
    if record.basis_version == 1:
        return "It was recorded with an earlier release of the series.", True
    step_basis = basis_2.step_basis if record.basis_version < 3 else basis_3.step_basis
    differing = basis_2.changed_snippets(walk, record, step_basis)
    newer = _changed_by_release(page, differing, sources, lock)
    release = f"A new release of the series has changed {listed(newer or differing, most=4) or 'their order'}."
    if record.own_inputs == own_inputs(page, sources, inventory):
        return release, True
    if own := [path for path in differing if path in page.snippets and not sources.is_packaged(path)]:
        return f"The steps differ in {listed(own, most=4)}.", False
    if newer:
        return release, True
    if record.basis_version == 2:
        return "It was recorded with an earlier release of the series.", True
    return f"The steps differ in {listed(differing, most=4) or 'their order'}, after an edit of this site.", False


def _is_alone_out_of_date(walk: Walk, page: Page, records: Records) -> bool:
    """Tell whether the page has test runs for other GPU models, and none of those has an expired record."""
    others = [each for each in page.walks if each.model != walk.model]
    return bool(others) and not any(status_of(each, records).expired for each in others)


def expired_records(
    pages: Sequence[Page], records: Records, sources: Sources, inventory: Inventory, lock: series.Lock | None
) -> Iterator[Finding]:
    tested = [(page, walk) for page in pages for walk in page.walks if walk.steps]
    for page, walk in tested:
        for record, changed in status_of(walk, records).expired:
            why, is_release = "", False
            if _CHANGES_IN_A_PAGE.intersection(changed):
                why, is_release = _cause(page, walk, record, sources, inventory, lock)
            message = f"The {record.kind} record of {walk.name} is out of date: the {listed(changed)} changed. {why}"
            options = "--live --record" if record.kind == "live" else "--record"
            if walk.model and _is_alone_out_of_date(walk, page, records):
                options += f" --model {shlex.quote(walk.model.name)}"
            fix = f"Run `pooldocs test {options} {walk.page}`."
            is_excused = is_release and _CHANGES_IN_A_PAGE.issuperset(changed)
            file = record_file(walk, record.kind)
            yield Finding(Code.OUT_OF_DATE, file, 1, message.strip(), fix, from_release=is_excused, subject=walk.name)
