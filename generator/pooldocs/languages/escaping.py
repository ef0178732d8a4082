"""Keeps a value text, whatever language it is put into.

A template marks each value that it prints. Once the whole file is known, each is escaped for the spot where it
stands, so `"{{ name }}"` and `{{ name }}` are both right. What the spot cannot hold is refused.
"""

import json
import re
import shlex
from collections.abc import Callable, Iterator

HOLE = "\x02"
_MARKED = re.compile("\x02([a-z]*):([^\x02\x03]*)\x03")
_PLAIN = re.compile(r"[\w@%+=:,./-]+", re.ASCII)

Escape = Callable[[str], str]


class Unwritable(Exception):
    """A value that cannot stay text on this line of the rendered file."""

    def __init__(self, value: str, line: int) -> None:
        self.value, self.line = value, line


def marked(value: object) -> str:
    """A number, or `Code` in the file's own language, is marked as needing no escape."""
    text = re.sub("[\x00-\x06]", "", str(value))
    kind = "number" if type(value) in (int, float, bool) else getattr(value, "__dict__", {}).get("language", "")
    return f"\x02{kind}:{text}\x03"


def unmarked(text: str) -> str:
    """For text that a `{% set %}` block has made, and that goes into no file."""
    return _MARKED.sub(r"\2", text)


def _only(pattern: str | re.Pattern[str]) -> Escape:
    def escape(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(value)
        return value

    return escape


_plain, _one_line = _only(_PLAIN), _only(r"[^\n\r]*(?<!\\)")
_inert = _only(r"[^$`\\\n\r]*")  # safe where `$`, backticks and backslashes are live
_no_macro = _only(r"(?!.*\$\w*\()[^\n\r]*(?<![\\$])")


def _backslashed(special: str) -> Escape:
    return lambda value: re.sub(f"[{re.escape(special)}]", r"\\\g<0>", value)


_SHELL_TOKEN = re.compile(
    r"""\\.|\$\(\(|\(\(|\)\)|\$[({']|<<<|<<-?\s*['"\\]?\w+['"]?|(?<![^\s;(])#|['"`()}\n\x02]""", re.S
)
_SHELL_CLOSERS = {"'": "'", "$'": "'", '"': '"', "`": "`", "${": "}", "$(": ")", "(": ")", "$((": "))", "((": "))"}
_SHELL_ESCAPES: dict[str, Escape] = {
    "": shlex.quote,
    "(": shlex.quote,
    "$(": shlex.quote,
    "'": lambda value: value.replace("'", "'\\''"),
    # A reader pastes into an interactive shell, where `!` is live inside double quotes.
    '"': lambda value: _backslashed('\\"$`')(value).replace("!", "\"'!'\""),
}


def _shell(text: str) -> Iterator[Escape]:
    stack, documents, position = [""], [], 0
    while found := _SHELL_TOKEN.search(text, position):
        token, position, inside = found[0], found.end(), stack[-1]
        in_code = inside in ("", "(", "$(")
        if token == HOLE:
            yield _SHELL_ESCAPES.get(inside, _plain) if text[found.start() - 1] != "$" else _plain
        elif inside == "'" and token[0] == "\\":
            position -= 1
        elif HOLE in token:
            yield _plain
        elif inside and token.startswith(_SHELL_CLOSERS[inside]):
            position = found.start() + len(_SHELL_CLOSERS[stack.pop()])
        elif inside in ("'", "$'") or (inside == '"' and token not in ("$(", "$((", "${", "`")):
            position = found.start() + (2 if token[0] == "\\" else 1)
        elif token in _SHELL_CLOSERS:
            stack.append(token)
        elif token == "#" and in_code:
            comment = text[position:].partition("\n")[0]
            yield from [_plain if position == 1 and comment.startswith("!") else _one_line] * comment.count(HOLE)
            position += len(comment)
        elif token.startswith("<<") and token != "<<<" and in_code:
            documents.append(re.sub(r"\W", "", token))
        elif token == "\n":
            for word in documents:
                end = re.compile(rf"^\t*{word}$|\Z", re.MULTILINE).search(text, position)
                yield from [_inert] * text.count(HOLE, position, end.end() if end else None)
                position = end.end() if end else len(text)
            documents = []


_PYTHON_TOKEN = re.compile(r"""#[^\n]*|(\b[a-zA-Z]{1,2})?('''|\"\"\"|'|")(?:\\.|(?!\2).)*?\2|\x02""", re.S)


def _python(text: str) -> Iterator[Escape]:
    for token in _PYTHON_TOKEN.finditer(text):
        prefix = (token[1] or "").lower()

        def in_string(value: str, prefix: str = prefix) -> str:
            value = _only(r"[^\\'\"\n\r]*")(value) if "r" in prefix else _backslashed("\\'\"")(value)
            value = value.replace("\n", "\\n").replace("\r", "\\r")
            return value.replace("{", "{{").replace("}", "}}") if "f" in prefix else value

        yield from [repr if token[0] == HOLE else in_string if token[2] else _one_line] * token[0].count(HOLE)


def _by_line(choose: Callable[[str, str], Escape]) -> Callable[[str], Iterator[Escape]]:
    """For languages in which the text before and after a value on its line tells where it stands."""

    def escapes(text: str) -> Iterator[Escape]:
        for line in re.split(r"(?<!\\)\n", text):
            for hole in re.finditer(HOLE, line):
                yield choose(line[: hole.start()], line[hole.end() :])

    return escapes


_EXPRESSION = re.compile(r"\s*(\+|my\.|require|rank|periodic_|on_exit_|retry_until|leave_in_queue)", re.IGNORECASE)


def _classad_text(value: str) -> str:
    return _backslashed('\\"')(_only(r"[^\n\r]*")(value)).replace("$", "$(DOLLAR)")


def _submit(before: str, after: str) -> Escape:
    def argument(value: str) -> str:
        doubled = _only(r"[^\n\r]*")(value).replace('"', '""').replace("'", "''").replace("$", "$(DOLLAR)")
        return doubled if _PLAIN.fullmatch(value) or before.count("'") % 2 else f"'{doubled}'"

    if before.lstrip().startswith("#"):
        return _one_line
    if _EXPRESSION.match(before):
        in_string = re.sub(r"\\.", "", before).count('"') % 2
        return _classad_text if in_string else lambda value: f'"{_classad_text(value)}"'
    if re.match(r'(?i)\s*(arguments|environment)\s*=\s*"', before):
        return argument
    if re.match(r"(?i)\s*transfer_\w+_files\s*=", before):
        return lambda value: _no_macro(_only("[^,]*")(value))
    return _no_macro if re.match(r"(?i)\s*(?!arguments|environment|shell)\w+\s*=", before) else _plain


def _yaml(before: str, after: str) -> Escape:
    before = re.sub(r"""(?<!\w)(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*'(?!'))""", "x", before)
    opening = re.search(r"""(?:^|[\s\[{,])(["'#])""", before)
    if opening and opening[1] == '"':
        return lambda value: json.dumps(value, ensure_ascii=False)[1:-1]
    if opening:
        return lambda value: _only(r"[^\n\r]*")(value).replace("'", "''" if opening[1] == "'" else "'")
    whole = re.search(r"(^\s*|[:-]\s+|[\[{,]\s*)$", before) and re.match(r"\s*($|[\]},]|:\s|:$|\s#)", after)
    return (lambda value: json.dumps(value, ensure_ascii=False)) if whole else _only(r"[\w@%+=./-]+(:[\w./-]+)*")


_LANGUAGES: dict[str, Callable[[str], Iterator[Escape]]] = {
    "shell": _shell,
    "python": _python,
    "submit": _by_line(_submit),
    "yaml": _by_line(_yaml),
    "cwl": _by_line(lambda *line: lambda value: _yaml(*line)(_only(r"(?s)(?!.*\$[({]).*")(value))),
    "config": _by_line(lambda *_: _no_macro),
    "text": _by_line(lambda *_: _one_line),
}
_UNKNOWN_LANGUAGE = _by_line(lambda *_: _plain)


def resolve(text: str, language: str) -> str:
    """A rendered snippet with each marked value escaped. Raises Unwritable."""
    escapes = _LANGUAGES.get(language, _UNKNOWN_LANGUAGE)(_MARKED.sub(HOLE, text))

    def escaped(found: re.Match[str]) -> str:
        escape, (kind, value) = next(escapes, _plain), found.groups()
        try:
            return value if kind in ("number", language) else escape(value)
        except ValueError:
            raise Unwritable(value, text.count("\n", 0, found.start()) + 1) from None

    return _MARKED.sub(escaped, text)


_MARKDOWN_SPECIAL = re.compile(
    r"""[\\`*\[\]<>&|{}"~^$#]"""
    r"|(?<![^\W_])_|_(?![^\W_])"  # harmless inside a word
    r"|(?:^|(?<=^ ))(?:[-+=!:]|\d(?=\d*[.)] ))"  # what would begin a list or a block
    r"|(?<=[-+=:])[-+=]"
)
_MARKDOWN_TOKEN = re.compile(
    r"^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)^[ \t]*(?P=fence)[ \t]*$"
    r"|(?<![`\\])(?P<ticks>`+)(?P<code>(?:[^\n]|\n(?!\n))*?[^`])(?P=ticks)(?!`)"
    r"|\x02[a-z]*:(?P<value>[^\x02\x03]*)\x03",
    re.MULTILINE,
)


def markdown_text(value: object) -> str:
    """Entities rather than backslashes, since they also work in tab titles and raw HTML."""
    return _MARKDOWN_SPECIAL.sub(lambda special: f"&#{ord(special[0])};", re.sub(r"\s+", " ", str(value)))


def markdown_code(value: object) -> str:
    text = " ".join(str(value).splitlines())
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if len(ticks) > 1 or text.endswith("\\") or not text else f"`{text}`"


def resolve_markdown(text: str) -> str:
    """A rendered page with each marked value escaped."""
    hidden = {ord("`"): "\x06", ord("\n"): " "}  # a value's own backticks open no code span

    def escaped(found: re.Match[str]) -> str:
        if found["value"] is not None:
            return markdown_text(found["value"].replace("\x06", "`"))
        if HOLE not in found[0]:
            return found[0]
        code = _MARKED.sub(lambda value: value[2].replace("\x06", "`"), found["code"] or found[0])
        return code if found["fence"] else markdown_code(code.strip())

    if HOLE not in text:
        return text
    return _MARKDOWN_TOKEN.sub(escaped, _MARKED.sub(lambda value: value[0].translate(hidden), text))
