"""Each snippet of a site must be used by a page."""

import difflib
import posixpath
from collections.abc import Iterator, Sequence

from pooldocs.base.codes import Code
from pooldocs.base.files import MAX_PAGE
from pooldocs.base.findings import Finding
from pooldocs.base.wording import listed
from pooldocs.check.allow import how_to_allow
from pooldocs.series import removed
from pooldocs.series.sources import Sources
from pooldocs.tutorial import Page


def _fix(path: str, sources: Sources) -> str:
    """The snippet may be meant as an override, and have the name under which a reader sees the original."""
    if advice := removed.advice_for(path):
        return advice
    name = posixpath.basename(path).removesuffix(".j2")
    alike = [other for other in sources.originals if posixpath.basename(other).removesuffix(".j2") == name]
    alike = alike or difflib.get_close_matches(path, sources.originals, n=1, cutoff=0.9)
    if not alike:
        return f"Use or delete it. {how_to_allow(Code.UNUSED_SNIPPET)}"
    return f"To replace one of the series, it must be called {listed(alike, 'or')}. Otherwise use or delete it."


def check(sources: Sources, pages: Sequence[Page]) -> Iterator[Finding]:
    """A snippet also counts as used where it is named in a branch that this inventory does not take."""
    unused = set(sources.own_snippets) - set(sources.snippets)
    if unused:
        parents = (sources.text(page.extends, MAX_PAGE) for page in pages if page.extends)
        unused -= sources.snippets_named([*(page.source for page in pages), *parents])
    for path in sorted(unused):
        yield Finding(Code.UNUSED_SNIPPET, path, 1, "No page uses this snippet.", _fix(path, sources))
