"""Makes tests of files that are not templates: plain pages with marked blocks, and job files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.grouping import grouped
from pooldocs.check.marked_steps import MarkedBlock, marked_blocks
from pooldocs.check.plain_docs import PlainDocs
from pooldocs.check.readers.formats import is_page
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers import scheduler_of
from pooldocs.site.plain_tests.job_files import walk_of_job
from pooldocs.site.plain_tests.pages import walk_of_page
from pooldocs.tutorial import Document, Run, Walk


def _best_pool(text: str, pools: Sequence[Pool], document: Document) -> Pool:
    """Among the pools that some code may be for, return the one that serves most of its requests."""
    votes = Counter[Pool]()
    for pool in pools if len(pools) > 1 else ():
        scheduler = scheduler_of(pool)
        votes[pool] += scheduler.has_request(text) or scheduler.SUBMITS in text or scheduler.LISTS_JOBS in text
        for example in document.examples:
            if example.language == scheduler.REQUEST_LANGUAGE:
                matches = scheduler.match_example(pool.spelt_out(example.text), example.file, example.line, pool)
                votes[pool] += sum(bool(match.hosts) for match in matches)
    return max(pools, key=votes.__getitem__)


def _walks_of_page(
    document: Document, docs: PlainDocs, pools: Sequence[Pool], only: Pool | None, live: bool
) -> Iterator[Walk]:
    """Yield one walk, or one for each pool if the page's tabs or headings give the pools different steps."""
    marked, findings = marked_blocks(document)
    if findings:
        raise BadInput(*findings)
    choice = docs.choice_for(document, pools, only)

    def blocks_for(pool: Pool) -> list[MarkedBlock]:
        return [each for each in marked if pool in choice.at(each.block.first)]

    def lines_for(pool: Pool) -> frozenset[int]:
        return frozenset(each.block.first for each in blocks_for(pool))

    # A pool that only the page's shared blocks are for has no tab there.
    meant = [pool for pool in pools if lines_for(pool) and not any(lines_for(pool) < lines_for(p) for p in pools)]
    for same in grouped([pool for pool in meant if only in (None, pool)], lines_for):
        blocks = blocks_for(same[0])
        text = "\n".join(line for each in blocks for line in each.block.lines)
        yield walk_of_page(document, blocks, _best_pool(text, same, document), docs, live)


def _has_live_commands(walk: Walk) -> bool:
    return any(isinstance(step, Run) and not step.skipped_live for step in walk.steps)


def plain_walks(
    docs: PlainDocs, named: Sequence[Path], pools: Sequence[Pool], only: Pool | None, copies: Path, live: bool
) -> tuple[list[Walk], list[Finding]]:
    """Return the tests of the marked pages, and of the job files that are `named`, with what is wrong in those files.

    A job file's folder is copied to a place below `copies`."""
    files = {path.resolve() for path in named}
    walks: list[Walk] = []
    findings = [each for each in docs.reading.findings if (docs.start / each.file).resolve() in files]
    findings = [each for each in findings if each.code in (Code.UNREADABLE, Code.LIMIT)]
    for document in sorted(docs.reading.documents, key=lambda document: document.path):
        is_named = (docs.start / document.path).resolve() in files
        try:
            if is_page(document.path) and not document.is_template:
                own = list(_walks_of_page(document, docs, pools, only, live))
                walks += (walk for walk in own if is_named or not live or _has_live_commands(walk))
                if is_named and not any(walk.runnable for walk in own):
                    fix = "Put the comment `pooldocs: run` above each block to run. No other block is run."
                    findings.append(Finding(Code.NO_WALK, document.path, 1, "This page has nothing to run.", fix))
            elif is_named:
                pool = _best_pool(document.shown, docs.choice_for(document, pools, only).of_file, document)
                walks.append(walk_of_job(document, pool, docs.start, copies))
        except BadInput as problem:
            findings += problem.findings
    return [walk for walk in walks if walk.runnable], findings
