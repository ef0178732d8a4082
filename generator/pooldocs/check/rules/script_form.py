"""sbatch refuses a script with DOS line breaks, or with lines above its `#!` line."""

import posixpath
import shlex
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.check.jobs import Job
from pooldocs.check.readers.formats import is_page

DOS_LINE_BREAKS = "dos-line-breaks"

_LATE_INTERPRETER = regex(r"(?:[ \t]*(?:#(?!!).*)?\n){1,50}#!/")


def check(job: Job) -> Iterator[Finding]:
    example = job.example
    if example.has_crlf and example.text.startswith("#!") and "#SBATCH" in example.text:
        message = "sbatch refuses a script with DOS line breaks."
        fix = f"Save it with LF line ends, or run `dos2unix {shlex.quote(posixpath.basename(example.file))}`."
        yield Finding(Code.BAD_REQUEST, example.file, example.line, message, fix, kind=DOS_LINE_BREAKS)
    is_own_file = example.has_blanks and not is_page(example.file)  # A page may show the file's name above `#!`.
    whole = "\n" * (example.line > 1) + example.text  # An example lacks the empty lines at the top of its file.
    if is_own_file and "#SBATCH" in whole and _LATE_INTERPRETER.match(whole):
        message = "sbatch refuses a script that has lines above its `#!` line."
        fix = "Move the `#!` line to the top."
        yield Finding(Code.BAD_REQUEST, example.file, 1, message, fix, kind="no-interpreter")
