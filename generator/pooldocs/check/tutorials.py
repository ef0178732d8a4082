"""Checks a site's tutorials: the steps of each test run as examples, and the text of the site's own snippets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.check.asking import Inquiry
from pooldocs.check.checker import check_examples, check_text, without_repeats
from pooldocs.check.pool_choice import PoolChoice
from pooldocs.check.readers.formats import read_document
from pooldocs.check.readers.steps import context_of, example_of
from pooldocs.check.rules import image_not_pulled, login_work, syntax, typed_code, unused_snippet
from pooldocs.pool.inventory import Pool
from pooldocs.series.sources import Sources
from pooldocs.tutorial import Document, Page, Trouble, Walk


def _is_about_a_generated_constraint(finding: Finding, walk: Walk) -> bool:
    """`memory=` in a template means the memory that the job gets, so the constraint rightly refuses a small share."""
    snippets = (action.snippet for action in walk.actions if action.snippet.path == finding.file)
    lines = (snippet.source.split("\n")[finding.line - 1] for snippet in snippets)
    return finding.code == Code.DIVIDED_MEMORY and any("memory=" in line for line in lines)


def check_steps(walk: Walk, cache: Cache, inquiry: Inquiry | None = None) -> list[Finding]:
    context = context_of(walk, cache)
    examples = [vars(each) | {"env": str(each.env), "source_line": None} for each in context.examples]
    content = examples, str(walk.pool), str(walk.model), walk.uses_gpus
    findings = cache.check(content, lambda: check_examples(context, inquiry).findings)
    kept = (finding for finding in findings if not _is_about_a_generated_constraint(finding, walk))
    return [*kept, *image_not_pulled.check(walk), *login_work.check(walk, cache)]


def _snippet_text(path: str, source: str) -> Document:
    return replace(read_document(path, source), is_template=True)


def _wrong_on_purpose(walks: Sequence[Walk]) -> set[str]:
    """Return the paths of the snippets that reproduce an error."""
    troubles = (step for walk in walks for step in walk.steps if isinstance(step, Trouble))
    return {trouble.provoke.snippet.path for trouble in troubles if trouble.provoke}


def check_tutorials(
    pages: Sequence[Page], sources: Sources, pools: Sequence[Pool], cache: Cache, inquiry: Inquiry | None
) -> Iterator[Finding]:
    """Snippets are judged twice: as examples once they are rendered, and as text in the words that the author typed."""
    walks = [walk for page in pages for walk in page.walks if walk.steps]
    in_steps: list[Finding] = []
    for walk in walks:
        in_steps += check_steps(walk, cache, inquiry) if inquiry else cache.call(check_steps, walk, cache)
    own = {path for path in sources.snippets if not sources.is_packaged(path)} - _wrong_on_purpose(walks)
    texts = [cache.call(_snippet_text, path, sources.snippets[path]) for path in sorted(own)]
    in_text = check_text(dict.fromkeys(texts, PoolChoice(tuple(pools))), pools, cache, inquiry)
    yield from without_repeats(in_text, in_steps)
    snippets = dict.fromkeys(snippet for walk in walks for action in walk.actions for snippet in action.snippets)
    yield from syntax.check(list(map(example_of, snippets)), cache)
    for page in pages:
        if page.published and not (page.exempt or page.packaged):
            yield from typed_code.check(page)
    yield from unused_snippet.check(sources, pages)
