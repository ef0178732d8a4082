"""Writes values as YAML. Strings such as `010`, `no` and `2.10` get quotes, so that no reader changes their type."""

import re
from collections.abc import Iterator
from typing import Any, cast

import yaml

from pooldocs.base.regex import regex
from pooldocs.languages.yaml.tree import Plain

_HARMLESS = regex(r"[\w/](?:[\w ./()+-]*[\w./()+-])?", re.ASCII)
# other readers give these a type, though PyYAML does not
_TYPED_BY_SOME = regex(r"[yn]|[\d_.]+e[+-]?\d+|0o?\d+", re.IGNORECASE)
_RANGE = regex(r"\w[\w.-]*\[[\d,-]+\]", re.ASCII)
_RESOLVER = yaml.resolver.Resolver()


class Verbatim(str):
    """Text that is written unchanged, such as an alias or the merge key."""

    __slots__ = ()


class OnOneLine(dict[str, Any]):
    """A mapping that is written in braces."""


def quoted(text: str, style: str = '"') -> str:
    return yaml.dump(str(text), default_style=style, allow_unicode=True, width=2**30).rstrip("\n")


def _tag(value: object) -> str:
    """Return a value's tag followed by a space, or an empty string if it has none."""
    tag = getattr(value, "tag", None)
    return tag.replace("tag:yaml.org,2002:", "!!") + " " if tag else ""


def scalar(text: str | bool) -> str:
    if isinstance(text, bool):
        return str(text).lower()
    if isinstance(text, Verbatim):
        return text
    is_text = _RESOLVER.resolve(yaml.ScalarNode, text, (True, False)).endswith(":str")
    if isinstance(text, Plain) and text and not is_text:
        return text
    if not _HARMLESS.fullmatch(text):
        return quoted(text)
    return text if isinstance(text, Plain) or (is_text and not _TYPED_BY_SOME.fullmatch(text)) else f'"{text}"'


def block_key(text: str) -> str:
    """Write a key of a block mapping, where a range of hosts needs no quotes."""
    return text if _RANGE.fullmatch(text) else scalar(text)


def flow(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, dict):
        return _tag(value) + "{" + ", ".join(f"{scalar(key)}: {flow(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return _tag(value) + "[" + ", ".join(map(flow, value)) + "]"
    return _tag(value) + scalar(cast(str, value))


def fits_on_a_line(value: object) -> bool:
    if isinstance(value, str | bool | OnOneLine) or not value or _tag(value):
        return True
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def block(value: object, indent: int, step: int) -> Iterator[str]:
    """Yield the lines of a mapping or a list in block style."""
    margin = " " * indent
    if isinstance(value, dict):
        for key, inner in value.items():
            if fits_on_a_line(inner):
                yield f"{margin}{block_key(key)}: {flow(inner)}"
            else:
                yield f"{margin}{block_key(key)}:"
                yield from block(inner, indent + step, step)
    elif isinstance(value, list):
        for item in value:
            first, *rest = [flow(item)] if fits_on_a_line(item) else block(item, indent + 2, step)
            yield f"{margin}- {first.lstrip()}"
            yield from rest


def document(mapping: dict[str, Any]) -> str:
    return "".join(f"{line}\n" for line in block(mapping, 0, 2))
