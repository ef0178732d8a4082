"""The little of ClassAd syntax that we need without HTCondor's bindings."""

import re

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|=\?=|&&|\|\||[][(){}?]')


def quoted(text: str) -> str:
    """A ClassAd string literal."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def in_submit_file(text: str) -> str:
    """Text that condor_submit will not expand as a macro."""
    return text.replace("$", "$(DOLLAR)")


def cuda_number(version: str) -> int:
    """`12.6` as HTCondor's `MaxSupportedVersion` counts it: 12060."""
    major, _, minor = version.partition(".")
    return int(major) * 1000 + int(minor or 0) * 10


def clauses(expression: str) -> list[str]:
    """The parts of a valid expression that `&&` joins, so that each can be judged and named alone."""
    text, depth, cuts, first_close = expression.strip(), 0, [], None
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0 and token[0] in ("||", "?"):
            return [text]
        if depth == 0 and token[0] == "&&":
            cuts.append(token.span())
        if depth == 0 and first_close is None:
            first_close = token.end()
    if not cuts:
        return clauses(text[1:-1]) if text.startswith("(") and first_close == len(text) else [text]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [part for start, end in zip(starts, ends, strict=True) for part in clauses(text[start:end])]
