"""Values as YAML. Text stays text for any YAML reader: `010`, `no` and `2.10` get quotes."""

import re
from collections.abc import Iterator
from functools import lru_cache

import yaml

_HARMLESS = re.compile(r"[\w/](?:[\w ./()+-]*[\w./()+-])?", re.ASCII)
_TYPED_BY_SOME = re.compile(r"[yn]|[\d_.]+e[+-]?\d+|0o?\d+", re.IGNORECASE)  # beyond what PyYAML types
_RESOLVER = yaml.resolver.Resolver()


class Plain(str):
    """Written without quotes where that is safe: a number, a date, or what the file already had so."""

    __slots__ = ()


class Verbatim(str):
    """An alias, or the merge key."""

    __slots__ = ()


def quoted(text: str, style: str = '"') -> str:
    return yaml.dump(str(text), default_style=style, allow_unicode=True, width=2**30).rstrip("\n")


@lru_cache(maxsize=4096, typed=True)
def scalar(text: str) -> str:
    if isinstance(text, Verbatim):
        return text
    if not _HARMLESS.fullmatch(text):
        return quoted(text)
    is_text = _RESOLVER.resolve(yaml.ScalarNode, text, (True, False)).endswith(":str")  # type: ignore[no-untyped-call]
    return text if isinstance(text, Plain) or (is_text and not _TYPED_BY_SOME.fullmatch(text)) else f'"{text}"'


def flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{scalar(key)}: {flow(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    return scalar(value)


def fits_on_a_line(value: object) -> bool:
    return isinstance(value, str) or not value or (isinstance(value, list) and all(isinstance(v, str) for v in value))


def block(value: object, indent: int, step: int) -> Iterator[str]:
    """The lines of a mapping or a list."""
    margin = " " * indent
    if isinstance(value, dict):
        for key, inner in value.items():
            if fits_on_a_line(inner):
                yield f"{margin}{scalar(key)}: {flow(inner)}"
            else:
                yield f"{margin}{scalar(key)}:"
                yield from block(inner, indent + step, step)
    elif isinstance(value, list):
        for item in value:
            first, *rest = [flow(item)] if fits_on_a_line(item) else block(item, indent + 2, step)
            yield f"{margin}- {first.lstrip()}"
            yield from rest
