"""The requests in a plain page's code, where a value may be a placeholder and a script may be a fragment."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from pooldocs.base.codes import Code
from pooldocs.base.findings import errors
from pooldocs.base.regex import regex
from pooldocs.languages.placeholders import is_placeholder, with_unknowns
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers.protocol import Match
from pooldocs.schedulers.slurm.matching import answer
from pooldocs.schedulers.slurm.nodes import known_features
from pooldocs.schedulers.slurm.options import Submission
from pooldocs.schedulers.slurm.request import GPU_OPTIONS, Request
from pooldocs.schedulers.slurm.scripts import read_requests

_MENTIONED = regex(r"#SBATCH|s(?:run|batch|alloc)\b|^--", re.IGNORECASE | re.MULTILINE)
_OPTIONS_ALONE = regex(r"^(?<!\\\n)(?=--(?:gres|qos|gpus-per-|partition=|constraint=|gpus=[\w-]+:))", re.MULTILINE)
_NO_DIRECTIVE = regex(  # a comment about sbatch, or the right one of two columns
    r"^(?:[ \t]*#sbatch(?![ \t]+-)|[ \t]*#sbatch.*\.(?:sh|sbatch|slurm)$| {16,}#SBATCH).*", re.MULTILINE
)
# Words in the place of options, or in brackets after them, are not meant to be pasted.
_REMARK = regex(
    r"^(#SBATCH(?= +[A-Za-z ]+$)(?! +(?i:hetjob|packjob))|#SBATCH[^(\n]* (?=\([^()\n]*\)$)).*", re.MULTILINE
)
_LEFT_BLANK = regex(  # an option whose value the reader writes
    r"^(#SBATCH +(?:--[\w-]+=|(?:-[AJ]|--(?:account|job-name|mail-user))(?= *$| +#)))(?= *$| +#)", re.MULTILINE
)
_OPEN_COUNT = regex(r"((?:gpu:|--gpus[\w-]*[= ])\w[\w.-]*:)(?:\$\{X\}|[A-Za-z_#]+\b|#)(?![:\w])")
_ANY_VERSION = "23.02"  # Without a version, a mistake is what this release and all later ones refuse.
_NAMES = ("partition", "qos", "constraint", "nodelist", "exclude", *GPU_OPTIONS)
_ANY_ACCOUNT = regex(r"account|project|alloc|group|some|your|x{2,}|0{3}|123|abc|[A-Z]{2}")
_CHOICES = regex(r"\w[|/]\w|(?:^|:)\d+-\d+$|:$")  # `a100|v100`, `gpu:1-4`, or `gpu:` for the reader to go on
_ANY_NODE = regex(r"(node|host|n|machine|compute|server|worker|nid)(?:[-_]?[\[\dxy]|s?$)", re.IGNORECASE)


def _names_a_gpu(word: str, pool: Pool) -> bool:
    named, gpus = catalog.designation_of(word), (catalog.designation_of(kind.gpu.name) for kind in pool.kinds)
    return named is not None and any(gpu and named.fits(gpu) for gpu in gpus)


def _is_open(option: str, value: str, pool: Pool) -> bool:
    """Tell whether the reader must supply the value, or the inventory cannot judge it."""
    if value.startswith("-"):  # the next option, in a list of options without their values
        return True
    if option in ("nodelist", "exclude") and (stem := _ANY_NODE.match(value)):
        return not any(name.startswith(stem[1]) for name in pool.hosts.by_name)
    if option in ("partition", "qos", *GPU_OPTIONS) and _CHOICES.search(value.removeprefix("gpu/")):
        return True
    if option == "account":
        return is_placeholder(value) or bool(_ANY_ACCOUNT.search(value))
    if option in _NAMES:
        features = set(known_features(pool))
        types = {kind.gpu.gres for kind in pool.kinds}
        words = set(re.split(r"[:,|&=]", value)) - {*pool.partitions.by_name, *pool.qos.by_name, *types}
        if option in GPU_OPTIONS and types == {None} and any(_names_a_gpu(word, pool) for word in words):
            return True  # an inventory that was written by hand may lack the types
        is_translated = option in GPU_OPTIONS and bool(
            words & features - {"gpu"}
        )  # by a plugin, as `gpu:48gb:1` may be
        return is_translated or "GPU" in words or any(map(is_placeholder, words - features))
    is_pattern = re.search(r"(?i)(?<![^\W_])(?:[a-z]|xx|nn|hh|mm|ss|dd)(?![^\W_])|x{2,}", value)  # `1-N`, `0-HH:MM`
    return bool(is_pattern) or not re.search(r"\d", value)


def _judged(submission: Submission, pool: Pool) -> Match:
    if submission.is_fragment and list(submission.options) == ["constraint"] and not submission.commands:
        word = submission.options["constraint"]  # on its own, a list of features is one to choose from
        submission.options["constraint"] = replace(word, text=word.text.replace(",", "|"))
    for options in (each.options for each in (submission, *submission.steps)):
        for option, word in options.items():
            if word.text and word.known and option != "export" and _is_open(option, word.text, pool):
                options[option] = replace(word, known=False)
    match = answer(Request(submission, pool.version or _ANY_VERSION), pool)
    match.is_fragment = submission.is_fragment and not submission.is_whole
    if cluster := submission.options.get("clusters"):
        match.cluster = cluster.text
        match.findings = [each for each in match.findings if each.code != Code.NO_MATCH or cluster.text == pool.name]
        match.jobs = match.jobs if cluster.text == pool.name else 0
    return match


def _scripts(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    """Yield each script that one code block shows, with the number of its first line."""
    lines = text.split("\n")
    starts = [0, *(n for n, line in enumerate(lines) if n and line.startswith("#!") and "<<" not in lines[n - 1])]
    for start, end in itertools.pairwise([*starts, len(lines)]):
        yield first_line + start, "\n".join(lines[start:end])


def _is_list_of_choices(submissions: list[Submission]) -> bool:
    """Tell whether the lines contradict each other, and so are probably meant to be used one at a time."""
    if len(submissions) != 1 or not submissions[0].is_fragment:
        return False
    trial = replace(submissions[0], findings=list(submissions[0].findings))
    findings = Request(trial).submission.findings
    return bool(errors(findings)) or any(finding.code == Code.REPEATED_COMMAND for finding in findings)


def _requests(script: str, file: str, first_line: int) -> list[Submission]:
    submissions = read_requests(script, file, first_line, is_example=True)
    directives = [(n, line) for n, line in enumerate(script.split("\n"), first_line) if line.startswith("#SBATCH")]
    if len(directives) > 1 and _is_list_of_choices(submissions):
        return [each for number, line in directives for each in read_requests(line, file, number, is_example=True)]
    return submissions


def match_example(text: str, file: str, first_line: int, pool: Pool) -> list[Match]:
    if not _MENTIONED.search(text):
        return []
    text = _OPEN_COUNT.sub(r"\g<1>1", with_unknowns(text, "${X}"))
    text = _LEFT_BLANK.sub(lambda found: found[1] + ("${X}" if found[1].endswith("=") else " ${X}"), text)
    text = _REMARK.sub(r"\1", text)
    text = _NO_DIRECTIVE.sub("", _OPTIONS_ALONE.sub("#SBATCH ", text))
    return [
        _judged(each, pool) for line, script in _scripts(text, first_line) for each in _requests(script, file, line)
    ]
