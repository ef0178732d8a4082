"""Applies the rules to examples and documents. Every command, and the plugin, checks through this module."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pooldocs.base.cache import Cache
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.check import rules
from pooldocs.check.asking import Inquiry
from pooldocs.check.context import Context, Text
from pooldocs.check.jobs import Job, Trace, trace_examples
from pooldocs.check.pool_choice import PoolChoice, empty_pool, likeliest_pools, naming_all_pools
from pooldocs.check.readers.formats import as_comment, is_page
from pooldocs.check.sections import lines_about_the_past
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers import SCHEDULERS
from pooldocs.tutorial import Document, Example

# A finding about a name in the text says nothing new if an example on that line has a finding with this code.
_REPEATS = {
    Code.STALE_MODEL: Code.NO_MATCH,
    Code.STALE_PARTITION: Code.NO_MATCH,
    Code.RETIRED_NAME: Code.NO_MATCH,
    Code.STALE_PIN: Code.STALE_PIN,
}
_GONE_NAMES = (Code.STALE_PARTITION, Code.RETIRED_NAME)
_ALSO_IN_LOGS = (Code.BAD_ALLOW, Code.BAD_MARK, Code.STALE_TABLE)


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)  # each request, as the likeliest pool sees it
    doubts: list[str] = field(default_factory=list)  # sentences that say what the inventory lacks to judge more
    unknown_builds: list[Finding] = field(default_factory=list)  # They are told in notes, since no page is at fault.
    unjudged: list[Finding] = field(default_factory=list)  # doubts about one request, which also become notes
    allowed: int = 0  # how many findings a comment in the docs hides

    def add(self, other: "Report") -> None:
        self.findings += other.findings
        self.jobs += other.jobs
        self.doubts += other.doubts
        self.unjudged += other.unjudged
        self.unknown_builds += other.unknown_builds


def _naming_allow(finding: Finding, example: Example) -> Finding:
    """An example may be refused on purpose, and only its author can tell."""
    if finding.code not in (Code.NO_MATCH, Code.STEP_TOO_LARGE):
        return finding
    comment = as_comment(f"pooldocs: allow {finding.code}", finding.file)
    place = "below the `#!` line" if finding.line == 1 and example.text.startswith("#!") else "above this line"
    place = "above its block or paragraph" if is_page(finding.file) else place
    advice = f"If it is meant to fail, put `{comment}` {place}."
    return replace(finding, fix=f"{finding.fix}\n{advice}".strip())


def _same_requests(traces: Sequence[Trace]) -> Iterable[dict[Pool, Job]]:
    """Return each request of an example, as each pool sees it. A pool's own command is a request only there."""
    requests: dict[tuple[int, int], dict[Pool, Job]] = {}
    for trace in traces:
        for jobs in grouped(trace.jobs, lambda job: job.match.line):
            for position, job in enumerate(jobs):
                requests.setdefault((job.match.line, position), {})[trace.pool] = job
    return requests.values()


class _ExampleChecker:
    def __init__(self, context: Context, inquiry: Inquiry | None) -> None:
        self._context, self._inquiry = context, inquiry
        self._saved = {example.saved_as: example for example in context.examples if example.saved_as}
        self._traces: dict[Pool, dict[Example, Trace]] = {}
        self._report = Report()

    def check(self) -> Report:
        for example in self._context.examples:
            pools = self._context.pools_at(example.line)
            findings = [*self._check_jobs(example, pools), *self._check_commands(example, pools)]
            self._report.findings += (self._in_its_file(finding, example) for finding in dict.fromkeys(findings))
        return self._report

    def _trace(self, example: Example, pool: Pool) -> Trace:
        if pool not in self._traces:
            self._traces[pool] = {trace.example: trace for trace in trace_examples(self._context, pool)}
        return self._traces[pool][example]

    def _in_its_file(self, finding: Finding, example: Example) -> Finding:
        """A rule calls a script by the name that the example uses, and counts the lines as the reader sees them."""
        if owner := example if finding.file == example.file else self._saved.get(finding.file):
            return replace(finding, file=owner.file, line=owner.source_line(finding.line))
        if finding.file in self._context.files and all(finding.file != pool.file for pool in self._context.pools):
            return replace(finding, file=posixpath.join(self._context.folder, finding.file))
        return finding

    def _check_commands(self, example: Example, pools: Sequence[Pool]) -> Iterator[Finding]:
        for rule in rules.EXAMPLE_RULES:
            judges = [pool for pool in pools or [empty_pool(next(iter(SCHEDULERS)))] if rule.can_judge(pool)]
            judges = [pool for pool in judges if rule.knows_more(pool)] or judges
            findings = {pool: list(rule.check(self._trace(example, pool))) for pool in judges}
            if findings and all(findings.values()):
                for finding in findings[likeliest_pools(findings)[0]]:
                    if finding.code == Code.UNKNOWN_BUILD:
                        self._report.unknown_builds.append(self._in_its_file(finding, example))
                    else:
                        yield finding

    def _check_jobs(self, example: Example, pools: Sequence[Pool]) -> Iterator[Finding]:
        for name, scheduler in SCHEDULERS.items():
            own = [pool for pool in pools if pool.scheduler == name]
            judges = [pool for pool in own if pool.hosts] or own
            if not judges and example.has_blanks and example.language == scheduler.REQUEST_LANGUAGE:
                judges = [empty_pool(name)]
            for jobs in _same_requests([self._trace(example, pool) for pool in judges]):
                yield from self._check_job(jobs)
                if pools and not own:
                    self._report.doubts.append(f"The inventory has no {scheduler.TITLE} pool for some requests.")

    def _check_job(self, jobs: Mapping[Pool, Job]) -> Iterator[Finding]:
        """Check one request, given as each pool sees it."""
        jobs = {pool: job for pool, job in jobs.items() if job.match.cluster == pool.name} or jobs
        findings = {pool: [each for check in rules.JOB_RULES for each in check(job)] for pool, job in jobs.items()}
        pools = likeliest_pools(findings)
        job = jobs[pools[0]]
        self._report.jobs.append(job)
        self._report.unjudged += (self._in_its_file(each, job.example) for each in rules.request.doubts(job))
        yield from (_naming_allow(naming_all_pools(finding, list(jobs)), job.example) for finding in findings[job.pool])
        # A request without jobs only submits a file, which is an example of its own.
        if self._inquiry and (job.match.jobs or job.example.has_blanks):
            yield from self._inquiry.ask(job.match, job.example.file, pools)


def check_examples(context: Context, inquiry: Inquiry | None = None) -> Report:
    """Apply the rules about jobs and commands. With an inquiry, also ask the real scheduler about each request."""
    return _ExampleChecker(context, inquiry).check()


def _has_one_spelling(finding: Finding, document: Document) -> bool:
    """A line that has both `K80` and `k80` names a GPU as well as a partition."""
    line = "".join(document.lines[finding.line - 1 : finding.line])
    return len(set(re.findall(re.escape(finding.subject), line, re.IGNORECASE))) < 2


def _check_words(text: Text) -> list[Finding]:
    """A text that tells of the past may name what is gone. "The k80 partition" is one mistake, and not also a GPU."""
    document = text.document
    content = document.path, document.lines, document.is_template, list(map(str, text.pools))
    findings = text.cache.check(content, lambda: [each for check in rules.TEXT_RULES for each in check(text)])
    past = lines_about_the_past(document.prose) if findings else set()
    gone = (each for each in findings if each.code in _GONE_NAMES and _has_one_spelling(each, document))
    names = {(each.line, catalog.designation_of(each.subject)) for each in gone}
    return [
        each
        for each in findings
        if (each.line not in past or each.code in _ALSO_IN_LOGS)
        and not (each.code == Code.STALE_MODEL and (each.line, catalog.designation_of(each.subject)) in names)
    ]


def check_text(
    choices: Mapping[Document, PoolChoice], pools: Sequence[Pool], cache: Cache, inquiry: Inquiry | None
) -> list[Finding]:
    """Apply the rules about words. Each line of a document is judged by the pools that it may be about."""
    return [
        finding
        for document, choice in choices.items()
        for own in choice.choices
        for finding in _check_words(Text(document, own, pools, cache, inquiry))
        if choice.at(finding.line) == own
    ]


def without_repeats(in_text: list[Finding], in_examples: list[Finding]) -> list[Finding]:
    """Join both lists. A request for a GPU or partition that is gone also names it, and that is one mistake."""
    reported = {(finding.file, finding.line, finding.code) for finding in in_examples}
    new = (each for each in in_text if (each.file, each.line, _REPEATS.get(each.code)) not in reported)
    return [*in_examples, *new]


def check_pool(pool: Pool) -> list[Finding]:
    """Apply the rules about a pool's own entries in the inventory."""
    return [finding for check in rules.POOL_RULES for finding in check(pool)]
