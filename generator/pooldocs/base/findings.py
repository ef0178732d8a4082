"""A finding is one problem as data: its code, place and subject, with a message and a fix for people."""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace

from pooldocs.base.codes import Code, Severity
from pooldocs.base.grouping import grouped


@dataclass(frozen=True)
class Finding:
    """`message` and `fix` are for people, and may be reworded. Code reads only the other fields."""

    code: Code
    file: str
    line: int
    message: str
    fix: str = ""
    _: KW_ONLY
    subject: str = ""  # the name of what it is about: a partition, GPU model, module, option, key or file
    kind: str = ""  # which fault it is, where one code has several. Baselines store it, so it never changes.
    values: Mapping[str, str] = field(default_factory=dict, hash=False)  # other facts, such as a limit
    fatal: bool = False  # a warning counts as an error, because the command has nothing else to do
    once: bool = False  # the cause is in the inventory, so a site reports it at only one place
    lenient: bool = False  # an error counts as a warning, because a plain page must not stop the build
    from_release: bool = False  # upgrading pooldocs can cause this warning, so it does not stop a strict build
    origins: tuple[str, ...] = ()  # the packaged files in which it arose, if `file` is the site's file that caused it

    @property
    def files(self) -> tuple[str, ...]:
        """Return the files in which the finding arose."""
        return self.origins or (self.file,)

    @property
    def severity(self) -> Severity:
        if self.lenient:
            return "warning"
        return "error" if self.fatal else self.code.row.severity

    @property
    def cause(self) -> Hashable:
        """Return a value that is equal for two findings of the same fault, wherever they are reported."""
        if self.subject or self.kind:
            return self.code, self.kind, self.subject, frozenset(self.values.items())
        return self.without_place()

    def without_place(self) -> "Finding":
        return replace(self, file="", line=0)

    def __lt__(self, other: "Finding") -> bool:
        return (self.file, self.line, self.severity, str(self)) < (other.file, other.line, other.severity, str(other))

    def __str__(self) -> str:
        head = f"{self.file}:{self.line}: {self.severity} [{self.code}] {self.message}"
        return "\n  ".join([head, *self.fix.splitlines()])

    @property
    def explanation(self) -> str:
        return f"{self.message}\n{self.fix}".strip()

    def as_json(self) -> dict[str, object]:
        place = {"file": self.file, "line": self.line}
        data = {"subject": self.subject, "kind": self.kind, "values": dict(self.values)}
        return {"severity": self.severity, "code": self.code, **place, "message": self.explanation, **data}

    def as_annotation(self) -> str:
        """Return the finding as a workflow command of GitHub Actions."""
        data = {ord(c): f"%{ord(c):02X}" for c in "%\r\n"}
        file = self.file.translate(data | {ord(":"): "%3A", ord(","): "%2C"})
        return f"::{self.severity} file={file},line={self.line},title={self.code}::{self.explanation.translate(data)}"


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


class BadInput(Exception):
    """The work cannot go on until these findings are mended. The exit status is 1."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__("\n".join(map(str, findings)))
        self.findings = findings


class Mistake(Exception):
    """A finding without a place. A function that a template calls raises it, and it is reported at that call."""

    def __init__(
        self, message: str, fix: str = "", code: Code = Code.TEMPLATE, *, subject: str = "", kind: str = ""
    ) -> None:
        super().__init__(message)
        self.fix, self.code, self.subject, self.kind = fix, code, subject, kind

    def at(self, file: str, line: int) -> Finding:
        return Finding(self.code, file, line, str(self), self.fix, subject=self.subject, kind=self.kind)


class NoAnswer(Exception):
    """The pool is out of reach, or the sandbox cannot start. The exit status is 3."""


def _with_each_hint_once(lines: Iterable[str]) -> Iterator[str]:
    """Leave out the repeats of a line that only says how to accept a finding."""
    hints: set[str] = set()
    for line in lines:
        if line not in hints:
            yield line
        if line.startswith("  If ") and "pooldocs: allow" in line:
            hints.add(line)


def in_groups(findings: Iterable[Finding]) -> str:
    """Print findings that differ only in their place as one. Errors come first, and then the largest groups."""
    groups = grouped(findings, Finding.without_place)
    lines = []
    for first, *others in sorted(groups, key=lambda group: (group[0].severity, -len(group))):
        lines.append(str(first))
        if others:
            lines += ["  Also at:", *(f"    {other.file}:{other.line}" for other in others)]
    return "\n".join(_with_each_hint_once("\n".join(lines).split("\n")))


FORMATS: dict[str, Callable[[Iterable[Finding]], str]] = {
    "text": lambda findings: "\n".join(map(str, findings)),
    "json": lambda findings: json.dumps({"findings": [finding.as_json() for finding in findings]}, indent=2),
    "github": lambda findings: "\n".join(finding.as_annotation() for finding in findings),
}
