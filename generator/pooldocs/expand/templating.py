"""Jinja as pages and snippets get it: strict names, marked values, and mistakes as findings at their own line."""

import io
import json
import pickle
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path, PurePosixPath
from types import CodeType, FrameType
from typing import Any

import jinja2
from jinja2 import nodes
from markupsafe import Markup

from pooldocs.base import wording
from pooldocs.base.codes import Code
from pooldocs.base.files import MIB, cache_folder
from pooldocs.base.findings import BadInput, Finding, Mistake
from pooldocs.languages.escaping import marked

MAX_RENDERED = 16 * MIB

_NOT_A_COMMENT = re.compile(r"(?<=\$\{)(?=#)|(?<=\{)(?=#[\w-]+\})")  # `${#array[@]}` and a heading's `{#anchor}`
_COMPILER = jinja2.__version__ + Path(__file__).read_text(encoding="utf-8")  # when it changes, all is compiled again
_TAGS_ALONE = re.compile(
    r"(?P<raw>\{%-? *raw *-?%\}.*?\{%-? *endraw *-?%\})"
    r"|^[ \t]*(?P<tags>(?:\{([%#])(?!-| *raw\b)(?:(?!\3\}).)*+(?<!-)\3\})+)[ \t]*\n",
    re.MULTILINE | re.DOTALL,
)
_PARTING = "\x01"
_LITERAL = "If the braces are meant literally, put them between {% raw %} and {% endraw %}."


@jinja2.pass_context  # also keeps Jinja from folding constants past this function
def _finalize(context: object, value: object) -> Markup:
    if value is None:
        raise Mistake("This prints a value that the inventory does not give.", "Add it there, or guard with {% if %}.")
    if callable(value) and not isinstance(value, jinja2.Undefined):
        raise Mistake("This prints a function.", "Call it, with brackets.")
    return value if isinstance(value, Markup) else Markup(marked(value))


class _Undefined(jinja2.StrictUndefined):
    @property
    def _undefined_message(self) -> str:
        owner, name = self._undefined_obj, str(self._undefined_name)
        if self._undefined_hint or type(owner).__module__.startswith("jinja2"):
            return super()._undefined_message
        names = getattr(owner, "by_name", None) or (key for key in dir(owner) if not key.startswith("_"))
        return f"{type(owner).__name__} has no `{name}`\n{wording.suggestion(name, names)}"


_read_included: ContextVar[Callable[[str], str]] = ContextVar("read_included")


@contextmanager
def including(read: Callable[[str], str]) -> Iterator[None]:
    """Lets `{% include %}` and `{% import %}` find files below snippets/."""
    token = _read_included.set(read)
    try:
        yield
    finally:
        _read_included.reset(token)


class _Loader(jinja2.BaseLoader):
    def load(self, environment: jinja2.Environment, name: str, globals: object = None) -> jinja2.Template:
        path = str(PurePosixPath("snippets", name))
        return _compiled(_read_included.get()(path), path, 0)


# Autoescaping makes macros and `| safe` yield Markup, which `_finalize` lets through.
_JINJA = jinja2.Environment(
    loader=_Loader(),
    cache_size=0,
    undefined=_Undefined,
    finalize=_finalize,
    autoescape=True,
    optimized=False,
    keep_trailing_newline=True,
    extensions=["jinja2.ext.loopcontrols"],
)
_JINJA.filters.update(
    listed=wording.listed,
    counted=wording.counted,
    slug=wording.slug,
    quoted=lambda value: json.dumps(str(value), ensure_ascii=False),
)


def is_template(source: str) -> bool:
    return "{{" in source or "{%" in source or "{#" in source


def _without_line(found: re.Match[str]) -> str:
    """Tags that stand alone take their line with them. Jinja's `trim_blocks` would also join two lines of text.

    The newline goes into a comment, so that lines are still counted right."""
    return found["raw"] or found["tags"] + "{#\n#}"


def _compile(source: str, file: str) -> CodeType:
    tree = _JINJA.parse(source, file, file)
    if re.search(r"\{\{\s*\d", source):
        for output in tree.find_all(nodes.Output):
            for node in output.nodes:
                if isinstance(node, nodes.Const) and not isinstance(node.value, str):
                    raise jinja2.TemplateSyntaxError(f"the braces around {node.value} would vanish", node.lineno)
    return _JINJA.compile(tree, file, file)


@lru_cache(maxsize=8192)
def _compiled(source: str, file: str, skipped_lines: int) -> jinja2.Template:
    """Compiling is most of our share of a build, so the code is kept between builds, as Python keeps its own."""
    padded = "{#" + "\n" * skipped_lines + "#}" + _TAGS_ALONE.sub(_without_line, _NOT_A_COMMENT.sub(_PARTING, source))
    folder = cache_folder() / "templates"
    store, code = jinja2.FileSystemBytecodeCache(str(folder)), None
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        bucket = store.get_bucket(_JINJA, file, None, _COMPILER + padded)
        if (code := bucket.code) is None:
            code = bucket.code = _compile(padded, file)
            folder.mkdir(parents=True, exist_ok=True)
            store.set_bucket(bucket)
    return _JINJA.template_class.from_code(_JINJA, code or _compile(padded, file), _JINJA.globals)


def render(source: str, file: str, context: Mapping[str, Any], skipped_lines: int = 0) -> str:
    """The text with its values marked. `skipped_lines` stood above `source` in the file. Raises BadInput."""
    try:
        text = io.StringIO()
        for piece in _compiled(source, file, skipped_lines).generate(context):
            if text.write(piece) and text.tell() > MAX_RENDERED:
                raise MemoryError
        return text.getvalue().replace(_PARTING, "")
    except BadInput:
        raise
    except MemoryError:
        message = f"This renders to more than the limit of {MAX_RENDERED // MIB} MiB."
        raise BadInput(Finding(Code.LIMIT, file, 1, message, "Look for a loop that runs too long.")) from None
    except jinja2.TemplateSyntaxError as problem:
        raise BadInput(
            Finding(Code.TEMPLATE, problem.name or file, problem.lineno, f"Jinja: {problem.message}.", _LITERAL)
        ) from None
    except Exception as problem:  # a template can raise whatever Python can
        lines = [frame.lineno for frame in traceback.extract_tb(problem.__traceback__) if frame.filename == file]
        line = (lines[-1] if lines else None) or 1
        if isinstance(problem, Mistake):
            raise BadInput(Finding(problem.code, file, line, str(problem), problem.fix)) from None
        message, _, fix = str(problem).partition("\n")
        if name := re.fullmatch(r"'(\w+)' is undefined", message):
            fix = _HINTS.get(name[1]) or f"{wording.suggestion(name[1], context)} {_LITERAL}"
        elif "sequence was empty" in message or "has no `0`" in message:
            fix = "Say in the front matter what the page `needs`, or guard this with {% if %}."
        raise BadInput(Finding(Code.TEMPLATE, file, line, f"{message.rstrip('.')}.", fix)) from None


_HINTS = {
    "model": "Put `per_model: true` in the page's front matter.",
    "env": "Add `environment` to the page's `needs`.",
    "worker": "Add `hosts` to the page's `needs`.",
}


def calling_line() -> int:
    """The line of the template that called us."""
    frame: FrameType | None = sys._getframe()
    while frame and "__jinja_template__" not in frame.f_globals:
        frame = frame.f_back
    return _template_line(frame.f_globals["__jinja_template__"], frame.f_lineno) if frame else 1


@lru_cache(maxsize=65536)  # Jinja parses its whole table of lines for each question
def _template_line(template: jinja2.Template, python_line: int) -> int:
    return template.get_corresponding_lineno(python_line)
