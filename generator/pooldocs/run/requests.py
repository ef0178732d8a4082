"""The jobs that a test will submit, as far as its text tells, and whether they are too large for a live run."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.wording import counted, listed
from pooldocs.languages.shell.commands import commands_in
from pooldocs.pool.inventory.values import Minutes
from pooldocs.schedulers import scheduler_of
from pooldocs.schedulers.protocol import Size
from pooldocs.tutorial import Snippet, Walk

LARGEST = Size(nodes=2, cpus=128, gpus=4, minutes=4 * 60)


@dataclass(frozen=True)
class PlannedJob:
    file: str
    line: int
    size: Size
    jobs: int = 1
    hosts: list[str] = field(default_factory=list)  # where it can run

    def __str__(self) -> str:
        if not self.size.is_certain:
            return "a job whose size is known only when it runs"
        return f"{counted(self.jobs, 'job')} with {_in_words(self.size)}"

    @property
    def is_too_large(self) -> bool:
        amounts = zip(self.size[:4], LARGEST[:4], strict=True)
        return not self.size.is_certain or any((own or 0) > (most or 0) for own, most in amounts)


def _in_words(size: Size) -> str:
    amounts = [counted(size.nodes, "node"), counted(size.cpus, "CPU"), counted(size.gpus, "GPU")]
    return listed(amounts) + (f", for at most {Minutes(size.minutes).in_words}" if size.minutes else "")


def _snippets(walk: Walk) -> list[Snippet]:
    return [
        *walk.input_files,
        *(each for action in walk.actions if not action.skipped_live for each in action.snippets),
    ]


def _unseen_submissions(snippet: Snippet, walk: Walk) -> Iterator[int]:
    """Yield each line that submits a file which the test neither saves nor writes, such as one that it downloads."""
    known = {posixpath.basename(each.name) for each in _snippets(walk) if each.name}
    known.update(map(posixpath.basename, re.findall(r"(?:>|\btee) *([\w./+-]+)", walk.text)))
    for command in commands_in(walk.pool.spelt_out(snippet.text)) if snippet.language == "shell" else ():
        words = [posixpath.basename(word.text) for word in command.words]
        is_submission = any(word.startswith(scheduler_of(walk.pool).SUBMITS) for word in words[:2]) and words[1:]
        has_no_file = any(
            re.match(r"--wrap|--?(?:help|version|usage|i(?:nteractive)?$)", each.text) for each in command.words
        )
        if (
            is_submission
            and words[0] not in ("man", "which")
            and not (has_no_file or command.document or known & {*words})
        ):
            yield command.words[0].line


def requests_of(walk: Walk) -> Iterator[PlannedJob]:
    scheduler, pool = scheduler_of(walk.pool), walk.pool
    for snippet in _snippets(walk):

        def line_in_page(line: int, snippet: Snippet = snippet) -> int:
            return next(iter(snippet.page_lines[line - 1 :]), 1)

        texts = [(1, pool.spelt_out(snippet.text) if snippet.language == "shell" else snippet.text)]
        if snippet.language == "shell" and scheduler.REQUEST_LANGUAGE != "shell":
            texts = [(each.document.line, each.document.text) for each in commands_in(snippet.text) if each.document]
        for first, text in texts:
            for match in scheduler.match(text, snippet.path, pool) if scheduler.has_request(text) else ():
                size = scheduler.size_of(match, pool)
                if match.jobs or size != Size():  # otherwise it only submits a file, which is a request of its own
                    yield PlannedJob(
                        walk.page, line_in_page(first + match.line - 1), size, match.jobs or 1, match.hosts
                    )
        for line in _unseen_submissions(snippet, walk):
            yield PlannedJob(walk.page, line_in_page(line), Size(is_certain=False))


def refusals_of(walk: Walk) -> Iterator[Finding]:
    """Yield a finding for each request that a live run does not submit without being told to."""
    for request in requests_of(walk):
        if request.is_too_large:
            message = f"This is {request}, so it was not submitted."
            fix = f"A live run takes a job with up to {_in_words(LARGEST)}. To submit any job, add --any-size."
            yield Finding(Code.TOO_LARGE, request.file, request.line, message, fix)
