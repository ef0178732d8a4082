"""Finds the requests in shell text: a batch script's `#SBATCH` lines, or `srun`, `sbatch` and `salloc` commands."""

import itertools
import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.regex import regex
from pooldocs.languages.placeholders import is_placeholder
from pooldocs.languages.shell.commands import Command, commands_in
from pooldocs.languages.shell.scanner import UNKNOWN, Word
from pooldocs.schedulers.slurm.options import MAX_FINDINGS, Submission, shown

MAX_LINE = 20_000  # of one `#SBATCH` line
MAX_REQUESTS = 1_000
MAX_DEPTH = 8  # of scripts inside scripts

_PROGRAMS = ("srun", "sbatch", "salloc")
_ENDS_OF_A_SHELL = ("bash", "sh", "zsh", "-i", "-l", "--login", UNKNOWN)  # `bash -l`, or `$SHELL`
_DIRECTIVE = regex(r"^[^\S\n]*#SBATCH", re.IGNORECASE | re.MULTILINE)
_PROMPT = regex(r"\A(?:\S{0,80}|\[[^]\n]{0,80}\])[$%>] +cat .*\n")
# What may stand before a command: a keyword, an assignment, a pasted prompt, or a program that starts another.
_BEFORE = regex(r"if|then|else|elif|do|while|until|[!{]|\w+=.*|\[.*|.*[$%]|time|exec|env|nohup|timeout", re.DOTALL)
_EXPANSION = regex(r"(?<!\\)(?:\$\(\(.*?\)\)|\$\(.*?\)|\$\{.*?\}|\$[\w@*]+|`.*?`)")  # in an unquoted here-document
_PLAIN_WORDS = regex(r"[\w =:,./%@$+-]*", re.ASCII)  # these need no `shlex`, which is slow
_INTERPRETER = regex(r"python[0-9.]*|(ba)?sh")
_UNEXPANDED = regex(r"\$[{(]?([A-Za-z_]\w*)[})]?|(?:^|(?<==))~(?=/)")
# The later parts of a heterogeneous job take these from the part before, as Slurm's heterogeneous_jobs.html says.
_PROPAGATED = ("account", "qos", "time", "time-min", "reservation", "clusters", "exclude", "comment", "job-name")
_MEANT_FOR_SBATCH = regex(
    r"--(gres|partition|qos|gpus-per-node|cpus-per-task|mem-per-cpu|ntasks|exclusive|job-name|dependency|mail-type)"
    r"(?==|$)"
)


def _submitting(command: Command) -> list[Word]:
    """Return the command's words from its `srun`, `sbatch` or `salloc` on."""
    words = command.words
    start = next((n for n, word in enumerate(words) if posixpath.basename(word.text) in _PROGRAMS), len(words))
    return words[start:] if start == 0 or _BEFORE.fullmatch(words[0].text) else []


def _files(words: list[Word]) -> dict[str, int]:
    """Return the script that a command starts, with its line, if the script must be in the submit folder."""
    for before, word in itertools.pairwise([Word("", 0), *(word for word in words if word.text not in ("-u", "exec"))]):
        interpreted = _INTERPRETER.fullmatch(posixpath.basename(before.text))
        if (interpreted or (word.text.startswith("./") and not before.text)) and re.match(r"[\w.]", word.text):
            return {word.text.removeprefix("./"): word.line} if word.known else {}
    return {}


def _directive_words(text: str, line: int, submission: Submission, is_literal: bool) -> list[Word]:
    try:
        if len(text) <= MAX_LINE:
            text = text if is_literal else _EXPANSION.sub("$X", text)
            words = text.split() if _PLAIN_WORDS.fullmatch(text) else shlex.split(text, comments=True)
            return [Word(word, line, known=is_literal or "$X" not in word) for word in words]
        message = f"This line is longer than the limit of {MAX_LINE:,} characters."
        submission.refuse(line, "long-line", "", message, "Shorten it.")
    except ValueError:
        fix = "Close the quote, on the same line."
        submission.refuse_form(line, "open-quote", "", "This `#SBATCH` line ends inside a quotation.", fix)
    return []


def _report_comment(line: int, first_command: int, submission: Submission) -> None:
    if first_command:
        kind, why, fix = (
            "after-command",
            "follows a command",
            f"Move it above the first command, on line {first_command}.",
        )
    else:
        kind, why, fix = "misspelt", "does not begin with exactly `#SBATCH`", "Use capitals, and no indentation."
    submission.report(Code.IGNORED_COMMAND, line, kind, "", f"sbatch ignores this line, because it {why}.", fix)


def _is_blank(variable: re.Match[str]) -> bool:
    """Return whether a variable only describes a value for the reader to write, as in `--time=$TIME`."""
    name = (variable[1] or "~").lower()
    return is_placeholder(name) or variable.string.startswith(f"--{name.rpartition('_')[2]}=")


def _report_variables(script: Word, submission: Submission) -> None:
    """Report each variable that the `#SBATCH` lines name, at its first line. No shell reads those lines."""
    lines: dict[str, int] = {}
    for number, line in enumerate(script.text.split("\n"), script.line):
        if line.startswith("#SBATCH") and not re.search("--(wrap|comment)", line):
            for word in line[:MAX_LINE].partition(" #")[0].split():
                if (found := _UNEXPANDED.search(word)) and not (submission.is_example and _is_blank(found)):
                    lines.setdefault(found[0], number)
    for name, number in itertools.islice(lines.items(), MAX_FINDINGS):
        message = f"sbatch does not expand {shown(name)} in an `#SBATCH` line, and takes it as it is written."
        fix = "Write the value, or give the option on sbatch's command line. File names can use `%u`, `%j` and `%x`."
        submission.report(Code.UNEXPANDED_VARIABLE, number, "", name, message, fix)


def _directives(text: str, first_line: int, submission: Submission, is_literal: bool) -> list[Word]:
    words, begun = [], 0
    for number, line in enumerate(text.split("\n"), first_line):
        if re.match("#SBATCH +#SBATCH +-", line):
            message, fix = "sbatch takes the second `#SBATCH` for a comment, and ignores this line.", "Remove one."
            submission.report(Code.IGNORED_COMMAND, number, "doubled", "", message, fix)
        elif line.startswith("#SBATCH") and not begun:
            words += _directive_words(line.removeprefix("#SBATCH"), number, submission, is_literal)
        elif _DIRECTIVE.match(line) and submission.is_fragment:
            words += _directive_words(line.lstrip()[len("#SBATCH") :], number, submission, is_literal)
        elif _DIRECTIVE.match(line):
            _report_comment(number, begun, submission)
        elif not is_literal and _EXPANSION.fullmatch(line.strip()) and not begun:
            submission.partial = True  # it may stand for more directives
        elif line.strip() and not line.lstrip().startswith("#"):
            begun = begun or number
    if begun and not text.startswith("#!"):  # without commands, these are lines to paste into a script
        message = "sbatch refuses a script whose first line does not name its interpreter."
        submission.refuse_form(first_line, "no-interpreter", "", message, "Make `#!/bin/bash` the very first line.")
    return words


def _inner_script(command: Command) -> Word | None:
    """Return the batch script that a command is given, in a here-document or in a string of several lines."""
    strings = (word for word in command.words if word.text.startswith("#!") and "\n" in word.text)
    script = command.document or next(strings, None)
    if script and (_DIRECTIVE.search(script.text) or script.text.lstrip().startswith("#!")):
        return replace(script, text=re.sub(r"(?m)^\t+", "", script.text).replace(UNKNOWN, "$X"))
    return None


def _own_lines(script: Word, commands: list[Command]) -> Word:
    """Return a script without the lines of the scripts inside it."""
    lines = script.text.split("\n")
    for command in commands:
        if inner := _inner_script(command):
            first = inner.line - script.line + (0 if command.document else 1)
            end = inner.line - script.line + inner.text.rstrip("\n").count("\n") + 1
            lines[first:end] = [""] * len(lines[first:end])
    return replace(script, text="\n".join(lines))


def _last_line(command: Command) -> int:
    return command.words[-1].line + command.words[-1].text.count("\n")


def _propagate(parts: list[Submission]) -> list[Submission]:
    for before, part in itertools.pairwise(parts):
        part.options = {name: word for name, word in before.options.items() if name in _PROPAGATED} | part.options
        part.partial |= before.partial
    return parts


class _Reader(NamedTuple):
    """Each method returns one submission for each part of a heterogeneous job."""

    file: str
    is_example: bool
    depth: int = 0

    def submissions(self, script: Word) -> Iterator[Submission]:
        commands = commands_in(script.text, script.line)
        if _DIRECTIVE.search(_own_lines(script, commands).text):
            if prompt := _PROMPT.match(script.text):
                script = replace(script, text=script.text[prompt.end() :], line=script.line + 1)
                commands = commands_in(script.text, script.line)
            yield from self._batch_script(script, commands)
            yield from self._submitted(commands, is_in_job=True)
        else:
            yield from self._submitted(commands, is_in_job=False)

    def _submitted(self, commands: list[Command], is_in_job: bool) -> Iterator[Submission]:
        """Yield the jobs that these commands ask for or write down. Inside a job, `srun` only starts a step."""
        piped = None
        for command, following in itertools.zip_longest(commands, commands[1:]):
            words, script, piped = _submitting(command), _inner_script(command) or piped, None
            script = script or (command.document if words else None)
            after = _submitting(following) if following else []
            if script and not words and after and after[0].line == _last_line(command):
                piped = script  # as in `cat <<END | sbatch`
                continue
            is_batch = not words or posixpath.basename(words[0].text) == "sbatch"
            is_job = script and is_batch and self.depth < MAX_DEPTH and (words or _DIRECTIVE.search(script.text))
            inside = commands_in(script.text, script.line) if script and is_job else []
            parts = self._batch_script(script, inside) if script and is_job else []
            if words and not (is_in_job and posixpath.basename(words[0].text) == "srun"):
                parts = self._command_line(words, command.document, parts)
            yield from parts
            yield from self._replace(depth=self.depth + 1)._submitted(inside, is_in_job=True)

    def _batch_script(self, script: Word, commands: list[Command]) -> list[Submission]:
        script = _own_lines(script, commands)
        is_fragment = self.is_example and not script.text.startswith("#!")
        parts = [Submission("sbatch", self.file, script.line, is_example=self.is_example, is_fragment=is_fragment)]
        words = _directives(script.text, script.line, parts[0], script.known and not self.is_example)
        if script.known and (commands or not is_fragment):
            _report_variables(script, parts[0])
        while (words := parts[-1].read(words)) and words[0].text.lower() in ("hetjob", "packjob"):
            if len(parts) > MAX_REQUESTS:
                break
            parts.append(
                replace(parts[0], line=words.pop(0).line, options={}, files={}, findings=[], with_one_hyphen={})
            )
        parts[-1].partial |= bool(words)  # the options after these words are not read
        if words and not words[0].known:
            message = "These options are not checked: they are known only when the script is written."
            parts[-1].doubt(words[0].line, "variable-option", "", message)
        elif words and all(each.line != words[0].line for each in parts[-1].findings):  # or an unknown option's value
            fix = "Write `--name=value`, with two plain hyphens and no spaces. A comment needs `#` before it."
            message = f"sbatch cannot read {shown(words[0].text)}."
            refuse = parts[-1].refuse if re.match("[\u2013\u2014]-?[a-zA-Z]", words[0].text) else parts[-1].refuse_form
            refuse(words[0].line, "stray-text", words[0].text, message, fix)
        if len(parts) == 1:  # otherwise it is not known which part runs what
            self._set_commands(parts[0], commands)
        if "chdir" not in parts[0].options:
            for command in itertools.takewhile(lambda c: c.words[0].text != "cd", commands):
                parts[0].files |= _files(command.words)
        return _propagate(parts)

    def _set_commands(self, job: Submission, commands: list[Command]) -> None:
        job.commands = commands
        for words in map(_submitting, commands if job.program != "srun" else ()):
            if words and posixpath.basename(words[0].text) == "srun" and len(job.steps) < MAX_REQUESTS:
                step = Submission("srun", self.file, words[0].line, is_example=self.is_example, is_fragment=True)
                rest = step.read(words[1:])
                step.partial = bool(rest) and rest[0].text.startswith("$") and len(rest) > 1
                job.steps.append(step)

    def _command_line(self, words: list[Word], document: Word | None, script: list[Submission]) -> list[Submission]:
        """`script` holds the parts of the batch script that the command reads from its input."""
        name = posixpath.basename(words[0].text)
        parts: list[Submission] = []
        while words and len(parts) <= MAX_REQUESTS:  # the first word is the program, and later the `:` between parts
            part = Submission(name, self.file, words[0].line, is_example=self.is_example, is_fragment=self.is_example)
            rest = part.read(words[1:])
            colons = (n for n, word in enumerate(rest) if word.text == ":" and (name == "srun" or n == 0))
            end = next(colons, len(rest))
            self._set_program(part, rest[:end], document)
            parts.append(part)
            words = rest[end:]
        if script and not rest:
            for part, own in zip(parts, script, strict=False):
                own.options, own.findings = own.options | part.options, part.findings + own.findings
                own.line, own.is_fragment = part.line, own.is_fragment or part.is_fragment
            return script
        asks_nothing = {"help", "usage", "version", "jobid"} & set(parts[0].options)
        return [] if asks_nothing else _propagate(parts)

    def _set_program(self, job: Submission, words: list[Word], document: Word | None) -> None:
        if words and not words[0].known and words[0].text.startswith("$") and len(words) > 1 and not job.options:
            job.doubt(job.line, "variable-option", "", f"This {job.program} may get its options from a variable.")
            job.partial = True
        if wrapped := job.options.get("wrap"):
            self._set_commands(job, commands_in(wrapped.text, wrapped.line))
        elif words:
            self._set_commands(job, [Command(words, document)])
        if job.program != "sbatch":
            job.files = {} if "chdir" in job.options else _files(words)
        elif not wrapped:
            job.partial = True
            job.files = {word.text: word.line for word in words[:1] if re.fullmatch(r"\w[\w./-]*", word.text)}
            for word in words[1:] if job.files and not job.findings and "." in words[0].text else ():
                if late := _MEANT_FOR_SBATCH.match(word.text):
                    message = f"sbatch does not read `{late[0]}` after the script's name, and passes it to the script."
                    job.report(Code.IGNORED_COMMAND, word.line, "after-script", late[1], message, "Move it before.")


def has_request(text: str) -> bool:
    mentioned = any(program in text for program in _PROGRAMS)
    return bool(_DIRECTIVE.search(text)) or (mentioned and any(map(_submitting, commands_in(text))))


def shell_opened_at(text: str) -> int | None:
    for job in read_requests(text, ""):
        words = [word.text for command in job.commands for word in command.words]
        is_shell = bool(words) and posixpath.basename(words[-1]) in _ENDS_OF_A_SHELL
        has_terminal = "pty" in job.options or job.program == "salloc"
        if (job.program == "salloc" and not words) or (has_terminal and is_shell):
            return job.line
    return None


def read_requests(text: str, file: str, first_line: int = 1, is_example: bool = False) -> list[Submission]:
    found = _Reader(file, is_example).submissions(Word(text, first_line))
    submissions = list(itertools.islice(found, MAX_REQUESTS + 1))
    if len(submissions) <= MAX_REQUESTS:
        return submissions
    whole = Submission("sbatch", file, first_line)
    message = f"This file has more requests than the limit of {MAX_REQUESTS:,}."
    whole.refuse(submissions[-1].line, "too-many-requests", "", message, "Split it.")
    return [whole]
