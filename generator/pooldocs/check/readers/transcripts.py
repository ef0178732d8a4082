"""Tells what a block of code holds: commands, a job file, or only output."""

import itertools
import re
from collections.abc import Iterator, Sequence

from pooldocs.base.regex import regex
from pooldocs.tutorial import Example

_IMAGE_LABELS = ("docker", "dockerfile", "containerfile", "apptainer", "singularity", "def")
_CONDA_FILE = regex(r"^dependencies:", re.MULTILINE)
_SUBMIT_LABELS = ("sub", "submit", "condor", "htcondor", "classad")
# With these, the content decides. Authors also give them to job files, which no highlighter knows.
_OPEN_LABELS = regex(
    r"|(?:ba|z|k|t?c)?sh(?:ell)?(?:[-_]?(?:session|script))?|console|term(?:inal)?|command(?:-?line)?|cmd"
    r"|slurm|sbatch|batch|te?xt|plain(?:text)?|none|default|nohighlight|file|code|ini|conf|cfg|properties|shortcode"
)
PROMPT = regex(
    r"""[ \t]*(?:\([\w./ -]{1,60}\)\ *){0,3}  # the names of active environments
    (?:
        (?:\[[^\n$]{1,120}\]|[\w.-]{1,60}@[^\s$#%>]{1,120}(?:\ [~/\w.-]{1,80})?)\ ?(?:[~/][\w/.-]{0,80}\ ?)?[$#%>]\ *
      | (?:[\w.~:/-]{1,80}\ ?|\([^()\n]{1,60}\)\ ?)?\$>?\ +
      | (?:[\w.~:/-]{0,80}[%>]|\u276f|\u279c)\ +(?=srun\ |sbatch\ |salloc\ |module\ |ml\ |cat\ |pip3?\ |condor_)
    )""",
    re.VERBOSE,
)
_SHOWS_A_FILE = regex(r"(?:cat|less|more) +[^\s<>|]+\s*")
MODULE_ERROR = regex(r"Lmod has detected the following error|Unable to locate a modulefile")
SLURM_REFUSAL = regex(
    r"\bs(?:batch|run|alloc): (?:error: (?:Batch job submission failed|Unable to allocate|Job submit/allocate failed"
    r"|invalid partition specified)|unrecognized option)"
)
_HERE_DOCUMENT = regex(r"""<<-? *['"]?(\w+)""")
_CONTINUATION_PROMPT = regex(r"^> ?")
_BATCH_SCRIPT = regex(r"\s*(?:#! */\S*(?:env +)?(?:ba|z|k|t?c)?sh\b|(?:#.*\n\s*){0,3}#SBATCH\b)")
SUBMIT_COMMAND = regex(
    r"[ \t]*(?:(?:universe|request_?(?:gpu|cpu|mem|disk)\w*|require_?gpus?|gpus?_m(?:in|ax|em)\w*"
    r"|(?:container|docker)_image|transfer_\w+_files|should_transfer_files)[ \t]*="
    r"|(?:executable[ \t]+=|requirements[ \t]*=[ \t]*[(\w]))",
    re.IGNORECASE,
)


def _language(text: str, label: str) -> str | None:
    if _BATCH_SCRIPT.match(text):
        return "shell"
    if _CONDA_FILE.search(text) and not _HERE_DOCUMENT.search(text):
        return "yaml"
    if label in _IMAGE_LABELS:
        return "image"
    if label in _SUBMIT_LABELS:
        return "shell" if "#SBATCH" in text else "submit"
    if not _OPEN_LABELS.fullmatch(label):
        return None
    is_submit_file = any(map(SUBMIT_COMMAND.match, text.split("\n"))) and not _HERE_DOCUMENT.search(text)
    return "submit" if is_submit_file and not text.startswith("#!") else "shell"


def _as_example(path: str, lines: Sequence[str], first: int, label: str) -> Iterator[Example]:
    empty = len(list(itertools.takewhile(lambda line: not line.strip(), lines)))
    text = "\n".join(lines[empty:])
    if text and (language := _language(text, label)):
        yield Example(path, first + empty, text + "\n", language, has_blanks=True)


def _typed_lines(lines: Sequence[str]) -> int:
    """Return how many of the lines belong to the command on the first line, whose prompt has been removed."""
    count = 1
    while count < len(lines) and lines[count - 1].rstrip().endswith("\\"):
        count += 1
    if opened := _HERE_DOCUMENT.search(lines[count - 1]):
        ends = (n for n in range(count, len(lines)) if lines[n].lstrip("> ").strip() == opened[1])
        return next(ends, len(lines) - 1) + 1
    return count


def _transcript(path: str, lines: Sequence[str], first: int, prompts: dict[int, int]) -> Iterator[Example]:
    """Yield the commands, and each file that `cat` shows. `prompts` has each prompt's length, by line index."""
    starts = list(prompts)
    yield from _as_example(path, lines[: starts[0]], first, "") if _BATCH_SCRIPT.match("\n".join(lines)) else ()
    commands = without_prompts(lines)
    for start, end in itertools.pairwise([*starts, len(lines)]):
        answer = [lines[start][prompts[start] :], *lines[start + 1 : end]]
        typed = _typed_lines(answer)
        output = "\n".join(answer[typed:])
        if MODULE_ERROR.search(output) or SLURM_REFUSAL.search(output):  # the page shows that this command fails
            commands[start : start + typed] = [""] * typed
        elif _SHOWS_A_FILE.fullmatch(answer[0]):
            yield from _as_example(path, answer[1:], first + start + 1, "")
    yield from _as_example(path, commands, first, "")


def without_prompts(lines: Sequence[str]) -> list[str]:
    """Return what the reader types. If the block has prompts, each line of output becomes an empty line."""
    prompts = {index: found.end() for index, line in enumerate(lines) if (found := PROMPT.match(line))}
    commands = [""] * len(lines) if prompts else list(lines)
    for start, end in itertools.pairwise([*prompts, len(lines)]):
        answer = [lines[start][prompts[start] :], *lines[start + 1 : end]]
        typed = _typed_lines(answer)
        commands[start : start + typed] = [_CONTINUATION_PROMPT.sub("", line) for line in answer[:typed]]
    return commands


def examples_in(path: str, lines: Sequence[str], first: int, label: str) -> list[Example]:
    """`label` is the language that the page gives the block, and `first` the number of its first line."""
    prompts = {index: found.end() for index, line in enumerate(lines) if (found := PROMPT.match(line))}
    if prompts and (_OPEN_LABELS.fullmatch(label) or label in _SUBMIT_LABELS):
        return list(_transcript(path, lines, first, prompts))
    return list(_as_example(path, lines, first, label))
