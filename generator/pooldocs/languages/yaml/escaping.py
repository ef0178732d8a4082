"""Escapes the values that are written into YAML, and into CWL, which is YAML."""

import json

from pooldocs.base.regex import regex
from pooldocs.languages.values import Escape, one_line, only

_WHOLE_STRING = regex(r"""(?<!\w)(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*'(?!'))""")
_OPENING = regex(r"""(?:^|[\s\[{,])(["'#])""")
_BEFORE_A_SCALAR = regex(r"(^\s*|[:-]\s+|[\[{,]\s*)$")
_AFTER_A_SCALAR = regex(r"\s*($|[\]},]|:\s|:$|\s#)")

_inside_a_scalar = only(r"[\w@%+=./-]+(:[\w./-]+)*")
_without_expression = only(r"(?s)(?!.*\$[({]).*")


def _as_scalar(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


_INSIDE: dict[str, Escape] = {
    '"': lambda value: _as_scalar(value)[1:-1],
    "'": lambda value: one_line(value).replace("'", "''"),
    "#": one_line,
}


def escape(before: str, after: str) -> Escape:
    before = _WHOLE_STRING.sub("x", before)
    if opening := _OPENING.search(before):
        return _INSIDE[opening[1]]
    if _BEFORE_A_SCALAR.search(before) and _AFTER_A_SCALAR.match(after):
        return _as_scalar
    return _inside_a_scalar


def cwl_escape(before: str, after: str) -> Escape:
    """Escape as for YAML, but refuse `$(...)` and `${...}`, which CWL evaluates in any string."""
    return lambda value: escape(before, after)(_without_expression(value))
