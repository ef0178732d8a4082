"""A job file for a scheduler that pooldocs does not know is reported as not checked."""

import re
from collections.abc import Iterable, Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed
from pooldocs.check.jobs import Trace
from pooldocs.tutorial import Example

_SCHEDULERS = {"#PBS": "PBS", "#BSUB": "LSF", "#$": "Grid Engine", "qsub": "PBS or Grid Engine", "bsub": "LSF"}
_DIRECTIVE = regex(r"^(#PBS|#BSUB|#\$) +-\w", re.MULTILINE)
_COMMAND = regex(r"^ *(qsub|bsub) +-\w", re.MULTILINE)


def _first_sign(example: Example, sign: re.Pattern[str]) -> tuple[str, int] | None:
    """Return the scheduler that the example is written for, and the line that shows it."""
    if example.language != "shell" or "#SBATCH" in example.text or not (found := sign.search(example.text)):
        return None
    return _SCHEDULERS[found[1]], example.line + example.text.count("\n", 0, found.start())


def check(trace: Trace) -> Iterator[Finding]:
    """Code that is no file of its own may only be shown for comparison, so the report just lists it."""
    if trace.example.saved_as and (directive := _first_sign(trace.example, _DIRECTIVE)):
        scheduler, line = directive
        message = f"This request is not checked: it is for {scheduler}, which pooldocs does not know."
        fix = "Write it for your pool's scheduler, or leave the file out with `unchecked_docs`."
        yield Finding(
            Code.NOT_CHECKED, trace.example.file, line, message, fix, subject=scheduler, kind="other-scheduler"
        )


def notes(examples: Iterable[Example]) -> Iterator[str]:
    """Yield a sentence for each scheduler, with the examples about which `check` is quiet."""
    places: dict[str, list[str]] = {}
    for example in examples:
        if not example.saved_as and (sign := _first_sign(example, _DIRECTIVE) or _first_sign(example, _COMMAND)):
            places.setdefault(sign[0], []).append(f"{example.file}:{sign[1]}")
    for scheduler, own in places.items():
        yield f"Not checked, since they are for {scheduler}: the requests at {listed(own, most=3)}."
