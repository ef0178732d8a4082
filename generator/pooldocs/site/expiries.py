"""Tells the author which records are out of date, and whether a new release of the series is why."""

from collections.abc import Iterator, Sequence

from pooldocs import series
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.wording import listed
from pooldocs.records import Record, Records, basis_2, record_file, standing
from pooldocs.sources import Sources
from pooldocs.tutorial import Page, Walk


def _why_steps_changed(page: Page, walk: Walk, record: Record, sources: Sources, lock: series.Lock | None) -> str:
    """Of a page that is packaged, or has packaged snippets. Nothing for any other."""
    packaged = [path for path in (page.path, *page.snippets) if sources.is_packaged(path)]
    if not packaged:
        return ""
    if record.basis_version == 1:
        return "It dates from an earlier release of the series."
    differing = basis_2.changed_snippets(walk, record)
    # A step also depends on the page that takes it, and on what that includes.
    suspects = [path for path in packaged if path in differing] + [path for path in packaged if path.endswith(".md")]
    names = (sources.originals[path] for path in suspects)
    if lock and (newer := [name for name in names if lock.texts.get(name) != series.text_of(name)]):
        return f"A new release of the series has changed {listed(newer, most=4)}."
    if not differing:
        return "They are in another order."
    if not any(map(sources.is_packaged, differing)):
        return f"They differ in {listed(differing, most=4)}."
    return f"They differ in {listed(differing, most=4)}, by a change in the series or in what it is filled in with."


def expired_records(
    pages: Sequence[Page], records: Records, sources: Sources, lock: series.Lock | None
) -> Iterator[Finding]:
    for page in pages:
        for walk in (walk for walk in page.walks if walk.steps):
            for record, changed in standing(walk, records).expired:
                why = _why_steps_changed(page, walk, record, sources, lock) if "steps" in changed else ""
                message = f"The {record.kind} record of {walk.name} is out of date: the {listed(changed)} changed."
                options = "--live --record" if record.kind == "live" else "--record"
                fix = f"Run `pooldocs test {options} {walk.page}`."
                file = record_file(walk, record.kind)
                yield Finding(Code.OUT_OF_DATE, file, 1, f"{message} {why}".strip(), fix, from_release=bool(why))
