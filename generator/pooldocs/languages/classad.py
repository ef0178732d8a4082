"""The parts of ClassAd and submit-file syntax that are needed without HTCondor's Python bindings."""

import re

from pooldocs.base.regex import regex
from pooldocs.languages.values import PLAIN, Escape, backslashed, in_comment, only, plain

STRING = r'"(?:\\.|[^"\\])*+"'
_TOKEN = regex(STRING + r"|=\?=|&&|\|\||[][(){}?]")
_EXPRESSION = regex(r"\s*(\+|my\.|require|rank|periodic_|on_exit_|retry_until|leave_in_queue)", re.IGNORECASE)

without_macro = only(r"(?!.*\$\w*\()[^\n\r]*(?<![\\$])")
_without_comma = only("[^,]*")
_without_two_dollars = only(r"(?!.*\$\$)[^\n\r]*")  # `$$` is expanded again when the job matches, and has no escape


def quoted(text: str) -> str:
    """Return the text as a ClassAd string literal."""
    return '"' + backslashed(text, '\\"') + '"'


def in_submit_file(text: str) -> str:
    """Escape text so that condor_submit does not expand a macro in it."""
    return text.replace("$", "$(DOLLAR)")


def _as_string(value: str) -> str:
    return in_submit_file(quoted(_without_two_dollars(value)))


def _in_argument(value: str) -> str:
    return in_submit_file(_without_two_dollars(value).replace('"', '""').replace("'", "''"))


def _as_argument(value: str) -> str:
    return value if PLAIN.fullmatch(value) else f"'{_in_argument(value)}'"


def submit_escape(before: str, after: str) -> Escape:
    if before.lstrip().startswith("#"):
        return in_comment
    if _EXPRESSION.match(before):
        in_string = '"' in re.sub(STRING, "", before)
        return (lambda value: _as_string(value)[1:-1]) if in_string else _as_string
    if re.match(r'(?i)\s*(arguments|environment)\s*=\s*"', before):
        return _in_argument if before.count("'") % 2 else _as_argument
    if re.match(r"(?i)\s*transfer_\w+_files\s*=", before):
        return lambda value: without_macro(_without_comma(value))
    return without_macro if re.match(r"(?i)\s*(?!arguments|environment|shell)\w+\s*=", before) else plain


def cuda_number(version: str) -> int:
    """Convert a version to the form of HTCondor's `MaxSupportedVersion`: `12.6` becomes 12060."""
    major, _, minor = version.partition(".")
    return int(major) * 1000 + int(minor or 0) * 10


def clauses(expression: str) -> list[str]:
    """Split a valid expression at its outermost `&&`, so that each part can be judged and named alone."""
    text, depth, cuts, first_close = expression.strip(), 0, [], None
    for token in _TOKEN.finditer(text):
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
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
