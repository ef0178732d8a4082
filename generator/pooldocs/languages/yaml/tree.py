"""YAML as a tree of text that remembers its lines.

Built from the parser's events, because PyYAML's own loaders guess types (`2.10`, `010`, `no`), let a repeated key
replace the first, and put no bound on nesting or aliases.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import yaml

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding

MAX_DEPTH = 32
MAX_VALUES = 2_000_000  # after aliases are expanded

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CAUSES = {
    "\t": "Indent with spaces, not tabs.",
    "\xa0": "This line or the one above has a no-break space, as text pasted from a page may. Type a plain one.",
    "```": "Remove the Markdown fence around the text.",
    "": "Check the indentation and brackets, and put quotes around text that holds `: ` or starts with a symbol.",
}
KeyPath = Iterable[str | int]


class Mapping(dict[str, Any]):
    __slots__ = ("lines",)
    lines: dict[str, int]


class Sequence(list[Any]):
    __slots__ = ("lines",)
    lines: list[int]


def line_of(node: object, path: KeyPath, line: int = 1) -> int:
    """The line of a key path, or of as much of it as exists."""
    for key in path:
        if isinstance(node, Mapping):
            spelt = key if key in node else next((k for k in node if k.lower() == key), None)
            if not isinstance(spelt, str):
                break
            line, node = node.lines[spelt], node[spelt]
        elif isinstance(node, Sequence) and isinstance(key, int):
            line, node = node.lines[key], node[key]
    return line


def dotted(path: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).removeprefix(".")


def _too_many(file: str, line: int) -> BadInput:
    message = f"With its aliases expanded, this holds more than the limit of {MAX_VALUES:,} values."
    return BadInput(
        Finding(Code.LIMIT, file, line, message, "Check that it is the right file, and its aliases of aliases.")
    )


@dataclass(slots=True)
class _Open:
    """A collection whose end has not been read yet."""

    node: Mapping | Sequence
    line: int
    anchor: str | None
    values_before: int
    key: str | None = None
    key_line: int = 0


class _Builder:
    def __init__(self, file: str) -> None:
        self.file = file
        self.findings: list[Finding] = []
        self.documents = Sequence()
        self.documents.lines = []
        self.open = [_Open(self.documents, 1, None, 0)]
        self.anchors: dict[str, tuple[object, int]] = {}
        self.values = 0

    def refuse(self, line: int, message: str, fix: str) -> BadInput:
        return BadInput(Finding(Code.YAML, self.file, line, message, fix))

    def read(self, event: Any) -> None:
        kind, line = type(event), event.start_mark.line + 1
        if kind is yaml.ScalarEvent:
            empty = not event.style and event.value in ("", "~", "null") and self.open[-1].key is not None
            self.add(None if empty else event.value, line, event.anchor, 1)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(self.open) > MAX_DEPTH:
                message = f"This is nested deeper than the limit of {MAX_DEPTH} levels."
                raise BadInput(Finding(Code.LIMIT, self.file, line, message, "Look for brackets that are not closed."))
            node: Any = Mapping() if kind is yaml.MappingStartEvent else Sequence()
            node.lines = {} if kind is yaml.MappingStartEvent else []
            self.open.append(_Open(node, line, event.anchor, self.values))
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            done = self.open.pop()
            if isinstance(done.node, Mapping) and "<<" in done.node:
                self.merge(done.node)
            size, self.values = self.values - done.values_before + 1, done.values_before
            self.add(done.node, done.line, done.anchor, size)
        elif kind is yaml.AliasEvent:
            if event.anchor not in self.anchors:
                raise self.refuse(line, f"The alias *{event.anchor} is not defined.", "Put its anchor above it.")
            value, size = self.anchors[event.anchor]
            self.add(value, line, None, size)

    def add(self, value: object, line: int, anchor: str | None, size: int) -> None:
        self.values += size
        if self.values > MAX_VALUES:
            raise _too_many(self.file, line)
        if anchor:
            self.anchors[anchor] = value, size
        parent = self.open[-1]
        if isinstance(parent.node, Sequence):
            parent.node.append(value)
            parent.node.lines.append(line)
        elif parent.key is None:
            if not isinstance(value, str):
                raise self.refuse(line, "A key must be plain text.", "Put quotes around it.")
            parent.key, parent.key_line = value, line
        elif parent.key in parent.node:
            path = dotted(len(o.node) if o.key is None else o.key for o in self.open[1:])
            message = f"{path}: this key is already on line {parent.node.lines[parent.key]}."
            self.findings.append(
                Finding(Code.DUPLICATE_KEY, self.file, parent.key_line, message, "Rename or remove one.")
            )
            parent.key = None
        else:
            parent.node[parent.key], parent.node.lines[parent.key] = value, parent.key_line
            parent.key = None

    def merge(self, node: Mapping) -> None:
        merged = node.pop("<<")
        for source in merged if isinstance(merged, Sequence) else [merged]:
            if not isinstance(source, Mapping):
                raise self.refuse(node.lines["<<"], "`<<` merges mappings only.", "Write `<<: *anchor`.")
            for key in source:
                if key not in node:
                    node[key], node.lines[key] = source[key], source.lines[key]


def parse_tree(text: str, file: str, several: bool = False) -> tuple[object, list[Finding]]:
    """The document, and a finding for each repeated key. Scalars are text, and a key with no value has None."""
    builder = _Builder(file)
    try:
        if text.count(",") > MAX_VALUES:  # reading that many would take seconds
            raise _too_many(file, 1)
        for event in yaml.parse(text, _Loader):
            builder.read(event)
    except yaml.MarkedYAMLError as problem:
        line = problem.problem_mark.line + 1 if problem.problem_mark else 1
        near = "\n".join(text.split("\n")[max(line - 2, 0) : line])
        fix = next(fix for sign, fix in _CAUSES.items() if sign in near)
        raise builder.refuse(line, f"This is not YAML: {problem.problem}.", fix) from None
    except yaml.reader.ReaderError as problem:
        line = text.encode().count(b"\n", 0, problem.position) + 1
        raise builder.refuse(line, "This line holds a control character.", "Remove it.") from None
    documents = [(node, line) for node, line in zip(builder.documents, builder.documents.lines, strict=True) if node]
    if len(documents) > 1 and not several:
        raise builder.refuse(documents[1][1], "A second YAML document starts here.", "Remove the `---` above it.")
    return documents[0][0] if documents else None, builder.findings
