"""Edits YAML by replacing only the characters that must change, so comments, order and style all stay.

An anchor's value may change or go. Each alias and merge key is then checked against the value that it must have, and
gets what it needs to keep it. So an edit to one host never reaches another.
"""

import re
from collections.abc import Mapping
from typing import Any

from pooldocs.base.regex import regex
from pooldocs.languages.yaml.patching import Patch, patched, spelt_as
from pooldocs.languages.yaml.tree import Node
from pooldocs.languages.yaml.writing import Verbatim, block, block_key, fits_on_a_line, flow, quoted, scalar

_LINE_END = regex(r"[\r\n]|\Z")
_DASH = regex(r"(?<![^\r\n]) *-")
_COMMA = regex(r"\s*,[ \t]*|")
_SAME = Patch()
_LONG = 300

Span = tuple[int, int]


class _Splicer:
    def __init__(self, text: str, root: Node) -> None:
        self.text = text
        self.splices: list[tuple[int, int, str]] = []
        self.anchors: dict[str, Any] = {}  # the anchors' values in the new text, so far
        nested = (n for n in root.children if isinstance(n.value, dict) and n.children and not n.style)
        self.step = next((self.column(n.children[0].start) - self.column(root.children[0].start) for n in nested), 2)

    def column(self, at: int) -> int:
        start = at
        while start and self.text[start - 1] not in "\r\n":
            start -= 1
        return at - start

    def line_end(self, at: int) -> int:
        return _LINE_END.search(self.text, at).start()  # type: ignore[union-attr]

    def put(self, start: int, end: int, text: str = "") -> None:
        self.splices.append((start, end, text))

    def put_lines(self, after: int, value: object, indent: int) -> None:
        end = self.line_end(after)
        self.put(end, end, "".join(f"\n{line}" for line in block(value, indent, self.step)))

    def in_braces(self, value: object, beside: Node) -> str:
        """Write a value in flow style. A long mapping gets a line for each key."""
        text = flow(value)
        if not (isinstance(value, dict) and text.startswith("{") and len(text) > _LONG):
            return text
        line = self.text[beside.start - self.column(beside.start) : beside.start]
        margin = " " * (len(line) - len(line.lstrip(" -")) + self.step)
        return "{" + ",".join(f"\n{margin}{scalar(key)}: {flow(inner)}" for key, inner in value.items()) + "}"

    def replace(self, node: Node, value: object, key: Node | None, anchor: str | None) -> None:
        """Replace a node's text. `key` is given if the node is in a block mapping, so that lines fit below the key."""
        mark = f"&{anchor} " if anchor else ""
        start = node.start
        if key and "#" not in self.text[key.end : start]:
            start, mark = self.text.index(":", key.end) + 1, f" {mark}"
        elif key and self.column(start) <= self.column(key.start):  # a list may start at its key's column
            mark = f"  {mark}"
        if key and not fits_on_a_line(value):
            self.put(start, node.end, mark.rstrip())
            self.put_lines(node.end, value, self.column(key.start) + self.step)
        elif isinstance(value, str) and node.style in ("'", '"'):
            self.put(start, node.end, mark + quoted(value, node.style))
        else:
            self.put(start, node.end, mark + self.in_braces(value, node))

    def visit(self, node: Node, change: Any, key: Node | None = None) -> None:
        if change is _SAME and not node.linked:
            return
        wanted = patched(node.value, change)
        if node.alias:
            self.visit_alias(node, node.alias, wanted, key)
            return
        if not isinstance(change, Patch) or not node.children or not wanted:
            if wanted != node.value:
                self.replace(node, wanted, key, node.anchor)
            elif node.children:
                self.visit(node, _SAME, key)
        elif isinstance(node.value, dict):
            self.visit_mapping(node, spelt_as(node.value, change), wanted, key)
        else:
            self.visit_list(node, change, wanted, key)
        if node.anchor:
            self.anchors[node.anchor] = wanted

    def visit_alias(self, node: Node, name: str, wanted: Any, key: Node | None) -> None:
        if name not in self.anchors:  # the anchor was in a part that is removed, so it moves here
            self.anchors[name] = wanted
            self.replace(node, wanted, key, name)
        elif (offered := self.anchors[name]) != wanted:
            if isinstance(wanted, dict) and isinstance(offered, dict) and offered.keys() <= wanted.keys():
                own = {k: value for k, value in wanted.items() if offered.get(k) != value}
                wanted = {Verbatim("<<"): Verbatim(f"*{name}"), **own} if len(own) < len(wanted) else wanted
            self.replace(node, wanted, key, None)

    def inherited(self, merged: Node, wanted: dict[str, Any]) -> dict[str, Any] | None:
        """Return what a merge key supplies in the new text, or None if the merge key must be removed."""
        sources = merged.children if isinstance(merged.value, list) and not merged.alias else [merged]
        offered = [self.anchors.get(source.alias) if source.alias else source.value for source in sources]
        if not all(isinstance(mapping, dict) and mapping.keys() <= wanted.keys() for mapping in offered):
            return None
        for source in sources:
            if not source.alias:
                self.visit(source, _SAME)
        return {key: value for mapping in reversed(offered) for key, value in (mapping or {}).items()}

    def visit_mapping(self, node: Node, change: Patch, wanted: dict[str, Any], parent_key: Node | None) -> None:
        entries = list(zip(node.children[::2], node.children[1::2], strict=True))
        inherited, kept = None, []
        for key, value in entries:
            if key.value == "<<":
                inherited = self.inherited(value, wanted)
            elif key.value in wanted:
                self.visit(value, change.get(key.value, _SAME), None if node.style else key)
            kept.append(key.value in wanted or (key.value == "<<" and inherited is not None))
        own = {key.value for key, _ in entries}
        added = {k: value for k, value in wanted.items() if k not in own and (inherited or {}).get(k) != value}
        spans = [(key.start, value.end) for key, value in entries]
        if not any(kept):
            self.replace(node, wanted, parent_key, node.anchor)
        elif node.style:
            self.change_flow(spans, kept, [f"{scalar(k)}: {self.in_braces(v, node)}" for k, v in added.items()])
        elif added or not all(kept):
            self.change_block_mapping(entries, kept, added)

    def change_block_mapping(self, entries: list[tuple[Node, Node]], kept: list[bool], added: dict[str, Any]) -> None:
        indent, first = self.column(entries[0][0].start), entries[kept.index(True)][0].start
        removed = [(k.start, v.end) for (k, v), keep in zip(entries, kept, strict=True) if not keep]
        if self.text[entries[0][0].start - indent : entries[0][0].start].strip():  # it starts beside a list's dash
            self.put(entries[0][0].start, first)
            removed = [(start, end) for start, end in removed if start > first]
        self.drop_lines(removed)
        # Settings go above the nested parts, where a reader looks for them. Hosts go to the end.
        settings = {key: value for key, value in added.items() if value and fits_on_a_line(value)}
        remaining = [value for (_, value), keep in zip(entries, kept, strict=True) if keep]
        nested = next((n for n, value in enumerate(remaining) if not value.alias and _is_part(value)), len(remaining))
        if nested:
            self.put_lines(remaining[nested - 1].end, settings, indent)
        else:
            self.put(first, first, "".join(f"{line}\n{' ' * indent}" for line in block(settings, 0, self.step)))
        self.put_lines(entries[-1][1].end, {k: value for k, value in added.items() if k not in settings}, indent)

    def visit_list(self, node: Node, change: Patch, wanted: list[Any], key: Node | None) -> None:
        kept = [change.get(index, _SAME) is not None for index in range(len(node.children))]
        added = wanted[sum(kept) :]
        if not any(kept):
            self.replace(node, wanted, key, node.anchor)
            return
        for index, item in enumerate(node.children):
            if kept[index]:
                self.visit(item, change.get(index, _SAME))
        if node.style:
            self.change_flow([(item.start, item.end) for item in node.children], kept, list(map(flow, added)))
        elif added or not all(kept):
            after = [node.opened - self.column(node.opened), *(item.end for item in node.children[:-1])]
            dashes = [_DASH.search(self.text, at).end() - 1 for at in after]  # type: ignore[union-attr]
            self.drop_lines([(dashes[n], item.end) for n, item in enumerate(node.children) if not kept[n]])
            last = node.children[-1]
            items = [Verbatim(flow(item)) for item in added] if last.style == "flow" else added
            self.put_lines(last.end, items, self.column(dashes[0]))

    def drop_lines(self, spans: list[Span]) -> None:
        for start, end in spans:
            start -= self.column(start)
            self.put(start - 1 - self.text.endswith("\r\n", 0, start), self.line_end(end))

    def change_flow(self, spans: list[Span], kept: list[bool], added: list[str]) -> None:
        last = max(index for index, keep in enumerate(kept) if keep)
        for index, (start, end) in enumerate(spans[:last]):
            if not kept[index]:
                following = spans[index + 1][0]
                self.put(start, self.after_comma(end) if "#" in self.text[end:following] else following)
        start, end = spans[last]
        if added:
            column = self.column(start)
            own_line = not self.text[start - column : start].strip()
            self.put(end, end, "".join((f",\n{' ' * column}" if own_line else ", ") + entry for entry in added))
        if last + 1 < len(spans) and "#" in self.text[end : spans[last + 1][0]]:
            self.put(spans[last + 1][0], self.after_comma(spans[-1][1]))
        elif last + 1 < len(spans):
            self.put(end, spans[-1][1])

    def after_comma(self, at: int) -> int:
        return _COMMA.match(self.text, at).end()  # type: ignore[union-attr]


def _is_part(node: Node) -> bool:
    return isinstance(node.value, dict) or not fits_on_a_line(node.value)


def spliced(text: str, root: Node, patch: Patch) -> str:
    """Apply a patch to the text that `root` was parsed from. New lines get the line ending of the first line."""
    splicer = _Splicer(text, root)
    splicer.visit(root, patch)
    newline = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
    parts, at = [], 0
    for start, end, new in sorted(splicer.splices, key=lambda splice: splice[:2]):
        parts += [text[at:start], new.replace("\n", newline)]
        at = end
    return "".join([*parts, text[at:]])


def _entries(node: Node) -> dict[str, tuple[Node, Node]]:
    return {
        str(key.value).lower(): (key, value) for key, value in zip(node.children[::2], node.children[1::2], strict=True)
    }


def node_at(root: Node, path: tuple[str, ...]) -> Node | None:
    """Return the node at a key path, or None if it is missing or reached through an alias."""
    try:
        for step in path:
            root = _entries(root)[step.lower()][1]
    except KeyError:
        return None
    return root


def with_keys_renamed(text: str, root: Node, names: Mapping[tuple[str, ...], str]) -> str:
    """Rename keys. `names` has each new name by the key's path. A key behind an alias is not renamed."""
    splices = []
    for path, name in names.items():
        parent = node_at(root, path[:-1])
        if parent and (entry := _entries(parent).get(path[-1].lower())):
            key = entry[0]
            splices.append((key.start, key.end, scalar(name) if parent.style else block_key(name)))
    for start, end, new in sorted(splices, reverse=True):
        text = text[:start] + new + text[end:]
    return text
