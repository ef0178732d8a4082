"""Turns the marked blocks of a plain page into the steps of a walk."""

import re
from collections.abc import Sequence

from pooldocs.base.codes import Code
from pooldocs.base.files import MAX_SNIPPET, read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.check.marked_steps import MarkedBlock, with_tabs
from pooldocs.check.plain_docs import PlainDocs
from pooldocs.check.readers.transcripts import without_prompts
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers import scheduler_of
from pooldocs.site.plain_tests.sessions import with_sessions
from pooldocs.site.plain_tests.walks import Lines, plain_walk, snippet_of
from pooldocs.tutorial import Document, Run, Save, Wait, Walk


def _lines_of(marked: MarkedBlock, document: Document, docs: PlainDocs) -> Lines:
    """Return a block's lines, with the text of each included file in place of the include."""
    block, includes = marked.block, {each.line for each in document.includes}
    own = with_tabs(block, document) if marked.saved_as else block.lines
    lines: Lines = []
    for number, line in enumerate(own or [""], block.first):
        if number not in includes:
            lines.append((number, line))
        elif file := docs.reading.included.get((document.path, number)):
            lines += ((number, each) for each in read_text(file, file.name, MAX_SNIPPET).split("\n"))
        else:
            message = "This marked block includes a file that was not found."
            raise BadInput(Finding(Code.BAD_MARK, document.path, number, message, "Correct its path.", kind="no-file"))
    if not marked.saved_as:
        lines = list(zip((number for number, _ in lines), without_prompts([line for _, line in lines]), strict=True))
    filled = [index for index, (_, line) in enumerate(lines) if line.strip()]
    if not filled:
        message, fix = "This marked block is empty.", "Fill it in, or remove the mark."
        raise BadInput(Finding(Code.BAD_MARK, document.path, block.opener, message, fix, kind="empty"))
    return lines[filled[0] : filled[-1] + 1]


def _step(marked: MarkedBlock, lines: Lines, path: str, pool: Pool, shown: str) -> Save | Run:
    """Return the step for a marked block. `shown` is the page's text from this block to the next marked one."""
    snippet, scheduler = snippet_of(lines, path, marked.saved_as), scheduler_of(pool)
    if marked.saved_as:
        return Save(snippet=snippet, file=path, line=lines[0][0])
    # A reader waits for a job before the next block, unless that block looks at the queue.
    after = marked.after or ("nothing" if re.search(scheduler.WATCHES_JOBS, snippet.text) else "jobs-end")
    return Run(
        snippet=snippet,
        file=path,
        line=lines[0][0],
        expect=tuple(marked.expect),
        after={"jobs-end": Wait("jobs-end"), "job-starts": Wait("job-starts")}.get(after),
        exit=marked.numbers.get("exit", 0),
        timeout=marked.numbers.get("timeout", Run.timeout),
        live=marked.switches.get("live", not re.search(scheduler.REMOVES_OTHER_JOBS, snippet.text)),
        job_fails=marked.switches.get("job_fails", False),
        stuck=marked.switches.get("stuck", False),
        real_gpu=marked.switches.get("real_gpu", False),
        # A short number could also be a count or a size in a later command.
        sample_jobs=tuple(number for number in re.findall(scheduler.SUBMITTED, shown) if len(number) > 2),
    )


def walk_of_page(document: Document, blocks: Sequence[MarkedBlock], pool: Pool, docs: PlainDocs, live: bool) -> Walk:
    ends = [*(marked.block.opener for marked in blocks[1:]), None]
    steps = []
    for marked, end in zip(blocks, ends, strict=True):
        shown = "\n".join(document.lines[marked.block.opener : end])
        steps.append(_step(marked, _lines_of(marked, document, docs), document.path, pool, shown))
    return plain_walk(document.path, pool, list(with_sessions(steps, pool, "member" if live else "steps")))
