"""Escapes the values that are written into Python code."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from pooldocs.base.regex import regex
from pooldocs.languages.values import Escape, backslashed, in_comment, only

_COMMENT_OR_STRING = regex(
    r"#[^\n]*|(?P<prefix>\b[a-zA-Z]{1,2})?(?P<quote>'{3}|\"{3}|'|\")(?:\\.|(?!(?P=quote)).)*?(?P=quote)", re.DOTALL
)
_in_raw_string = only(r"[^\\'\"\n\r]*")


def _in_string(prefix: str, value: str) -> str:
    value = _in_raw_string(value) if "r" in prefix else backslashed(value, "\\'\"")
    value = value.replace("\n", "\\n").replace("\r", "\\r")
    return value.replace("{", "{{").replace("}", "}}") if "f" in prefix else value


def escapes(text: str, offsets: Sequence[int]) -> Iterator[Escape]:
    tokens = _COMMENT_OR_STRING.finditer(text)
    token = next(tokens, None)
    for offset in offsets:
        while token and token.end() <= offset:
            token = next(tokens, None)
        if token is None or offset < token.start():
            yield repr
        elif token["quote"]:
            yield partial(_in_string, (token["prefix"] or "").lower())
        else:
            yield in_comment
