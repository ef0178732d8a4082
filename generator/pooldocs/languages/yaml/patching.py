"""A YAML file as nodes that know where they stand in its text, and changes to its values."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import yaml

from pooldocs.languages.yaml.writing import Plain

Key = str | int
Edit = tuple[tuple[Key, ...], object]
"""A key path and its new value; None removes it. In a list, a key that is not one of its indices appends."""

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Patch(dict[Key, Any]):
    """Edits, gathered by key. A value is a Patch of what is there, a new value or None."""


def patch_of(edits: Iterable[Edit]) -> Patch:
    root = Patch()
    for (*path, last), value in edits:
        patch = root
        for key in path:
            patch = patch.setdefault(key, Patch())
        patch[last] = value
    return root


def spelt_as(mapping: dict[str, Any], patch: Patch) -> Patch:
    """The inventory's keys may be in any letter case."""
    spellings = {key.strip().lower(): key for key in mapping}
    return Patch({key if key in mapping else spellings.get(str(key).lower(), key): new for key, new in patch.items()})


def patched(value: Any, change: Any) -> Any:
    """A copy that shares what did not change."""
    if not isinstance(change, Patch):
        return change
    if not change:
        return value
    old: dict[Any, Any] = dict(enumerate(value)) if isinstance(value, list) else value
    change = change if isinstance(value, list) else spelt_as(old, change)
    new = old | {key: patched(old.get(key, {}), inner) for key, inner in change.items()}
    kept = {key: inner for key, inner in new.items() if inner is not None}
    return list(kept.values()) if isinstance(value, list) else kept


def value_at(value: Any, *path: str) -> Any:
    """None where there is no such key."""
    for key in path:
        if value is not None:
            value = value[key] if key in value else next((v for k, v in value.items() if k.lower() == key), None)
    return value


@dataclass(slots=True)
class Node:
    value: Any  # with aliases and merge keys resolved
    start: int  # at its anchor, if it has one
    end: int
    anchor: str | None = None
    alias: str | None = None
    style: str | None = None  # a scalar's quote; `flow` for a collection in brackets
    children: list["Node"] = field(default_factory=list)  # in a mapping, keys and values in turn
    linked: bool = False  # it is or holds an anchor or an alias
    opened: int = 0  # where a collection's own text starts


def _close(node: Node) -> None:
    values = [child.value for child in node.children]
    if isinstance(node.value, list):
        node.value = values
        return
    node.value = dict(zip(values[::2], values[1::2], strict=True))
    merged = node.value.pop("<<", [])
    for source in merged if isinstance(merged, list) else [merged]:
        node.value |= {key: value for key, value in source.items() if key not in node.value}


def parse_nodes(text: str) -> Node:
    """Of a text that has loaded as an inventory, so its shape and size need no second check."""
    stack, anchors = [Node([], 0, 0)], dict[str, Any]()
    events: Iterable[Any] = yaml.parse(text, _Loader)
    for event in events:
        kind = type(event)
        start, end = event.start_mark.index, event.end_mark.index
        if kind is yaml.ScalarEvent:
            while end > start and text[end - 1].isspace():  # a `|` block ends in its line breaks
                end -= 1
            node = Node(event.value if event.style else Plain(event.value), start, end, event.anchor, None, event.style)
        elif kind is yaml.AliasEvent:
            node = Node(anchors[event.anchor], start, end, alias=event.anchor, linked=True)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            empty: Any = {} if kind is yaml.MappingStartEvent else []
            stack.append(Node(empty, start, end, event.anchor, None, "flow" if event.flow_style else None, opened=end))
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            node = stack.pop()
            node.end = end if node.style else node.children[-1].end
            _close(node)
        else:
            continue
        if node.anchor:
            anchors[node.anchor], node.linked = node.value, True
        stack[-1].children.append(node)
        stack[-1].linked |= node.linked
    return next(document for document in stack[0].children if document.value)
