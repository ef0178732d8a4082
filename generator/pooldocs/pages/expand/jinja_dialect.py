"""How our Jinja differs from the stock one, and the compiler that makes it so."""

import hashlib
import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set, ValuesView
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

import jinja2
from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from pooldocs import series
from pooldocs.base import wording
from pooldocs.base.files import cache_folder
from pooldocs.base.findings import BadInput, Mistake
from pooldocs.base.regex import regex
from pooldocs.pages.expand.filters import FILTERS, concatenated
from pooldocs.pages.expand.missing_values import missing_attribute, name_of
from pooldocs.pages.expand.syntax import explained
from pooldocs.tutorial.fragments import Fragment, Part, fragment_of, parts_of

# When Jinja or this file changes, every template is compiled again.
_COMPILER = f"{jinja2.__version__} {hashlib.sha256(Path(__file__).read_bytes()).hexdigest()}"
_RAW = r"(?P<raw>\{%-? *raw *-?%\}.*?\{%-? *endraw *-?%\})"
_STRING = r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'"""
_LOOKS_LIKE_A_COMMENT = r"(?P<literal>(?<=\$)\{#|\{#(?=[\w-]+\}))"  # `${#array[@]}` and a heading's `{#anchor}`
INCLUDE_MARKDOWN = regex(r"\{%\s*+include-markdown\s[^%]*+%\}")  # which is left for the plugin of that name
_COMMENT_OR_NOT = regex(rf"{_RAW}|{_LOOKS_LIKE_A_COMMENT}|\{{#.*?#\}}|\{{[{{%](?>{_STRING}|.)*?[}}%]\}}", re.DOTALL)
_GIVE_OR_GUARD = "Add it there, or guard this with {% if %}."
_TAKE_NONE = ("default", "d", "tojson")
_LISTS = tuple, list, Set, Iterator, ValuesView
_TAGS_ALONE = regex(
    _RAW + r"|^[ \t]*(?P<tags>(?:\{([%#])(?!-| *raw\b)(?:(?!\3\}).)*+(?<!-)\3\})+)[ \t]*\n", re.MULTILINE | re.DOTALL
)


@dataclass(frozen=True)
class Located:
    """A template function that must know the file and line of each call. `at` returns the function for one call."""

    at: Callable[[str, int], Callable[..., object]]


class _Printed(str):
    """Carries the parts that `{{ ... }}` prints through Jinja, which takes only strings."""

    parts: Sequence[Part]

    def __str__(self) -> str:
        return self


def _is_literal(value: object) -> bool:
    """Return whether a value is a list of numbers, such as `[1, 2]`, which is valid in prose, Python and YAML."""
    return isinstance(value, list | tuple) and bool(value) and all(type(item) in (int, float) for item in value)


@jinja2.pass_context  # also keeps Jinja from folding constants past this function
def _printed(context: jinja2.runtime.Context, value: object) -> _Printed:
    if value is None:
        about = f" for GPU model {context['model']}" if "model" in context else ""
        raise Mistake(f"This prints a value that the inventory does not give{about}.", _GIVE_OR_GUARD)
    if isinstance(value, Located) or (callable(value) and not isinstance(value, jinja2.Undefined)):
        raise Mistake("This prints a function.", "Call it, with brackets.")
    if isinstance(value, _LISTS) and not _is_literal(value):
        if (context.name or "").endswith(".j2"):
            raise Mistake(
                "This prints a list.", 'Say what goes between its items, as in `| join(" ")`, or loop over it.'
            )
        value = wording.listed(value)
    printed = _Printed()
    printed.parts = parts_of(value)
    return printed


def parts_in(piece: object) -> Sequence[Part]:
    """Return the parts of one piece of a template's output. A plain string is the author's own text."""
    return piece.parts if isinstance(piece, _Printed | Fragment) else [str(piece)]


def _captured(pieces: Iterable[object]) -> Fragment:
    return fragment_of([part for piece in pieces for part in parts_in(piece)])


@jinja2.pass_context
def _stated(context: jinja2.runtime.Context, owner: object, attribute: str) -> object:
    """Return an attribute that is about to be printed, and name it if the inventory does not give it."""
    if (value := context.environment.getattr(owner, attribute)) is not None:
        return value
    whose = name_of(owner) or (f"GPU model {context['model']}" if "model" in context else f"pool {context.get('pool')}")
    raise Mistake(f"The inventory gives no `{attribute}` for {whose}.", _GIVE_OR_GUARD)


def _called_at(function: object, file: str, line: int) -> object:
    return function.at(file, line) if isinstance(function, Located) else function


class _Undefined(jinja2.StrictUndefined):
    @property
    def _undefined_message(self) -> str:
        owner, name = self._undefined_obj, str(self._undefined_name)
        if self._undefined_hint or type(owner).__module__.startswith("jinja2"):
            return super()._undefined_message
        return "\n".join(missing_attribute(owner, name))


class Environment(jinja2.Environment):
    concat = staticmethod(_captured)  # type: ignore[assignment]

    def __init__(self, loader: jinja2.BaseLoader | None = None) -> None:
        super().__init__(
            loader=loader,
            undefined=_Undefined,
            finalize=_printed,
            optimized=False,
            keep_trailing_newline=True,
            extensions=["jinja2.ext.loopcontrols"],
        )
        self.filters.update(FILTERS, _printed=_printed, _concatenated=concatenated, _called_at=_called_at)
        self.filters.update(_stated=_stated)


_JINJA = Environment()  # only compiles


def _through(name: str, node: nodes.Node, *constants: object) -> nodes.Filter:
    arguments = [nodes.Const(constant) for constant in constants]
    return nodes.Filter(node, name, arguments, [], None, None, lineno=node.lineno)


def _requiring_value(node: nodes.Expr) -> nodes.Expr:
    """Make an attribute fail if it is None, where it is printed by itself or through filters."""
    if isinstance(node, nodes.Getattr):
        return _through("_stated", node.node, node.attr)
    if isinstance(node, nodes.Filter) and node.node and node.name not in _TAKE_NONE:
        node.node = _requiring_value(node.node)
    return node


class _Rewriter(NodeTransformer):
    def __init__(self, file: str) -> None:
        self.file = file

    def visit_Template(self, node: nodes.Template) -> nodes.Node:
        """Jinja prints what stands above `{% extends %}`, where a comment would displace the page's title."""
        tag = node.find(nodes.Extends)
        if tag and isinstance(tag.template, nodes.Const) and str(tag.template.value).startswith(series.PARENTS):
            node.body = [child for child in node.body if not isinstance(child, nodes.Output)]
        return self.generic_visit(node)

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        self.generic_visit(node)
        node.node = _through("_called_at", node.node, self.file, node.lineno)
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        node.nodes = list(map(_requiring_value, node.nodes))
        self.generic_visit(node)
        return _through("_concatenated", nodes.List(node.nodes, lineno=node.lineno))

    def visit_FilterBlock(self, node: nodes.FilterBlock) -> nodes.Node:
        self.generic_visit(node)
        node.filter = _through("_printed", node.filter)
        return node

    def visit_ScopedEvalContextModifier(self, node: nodes.ScopedEvalContextModifier) -> list[nodes.Node]:
        """`{% autoescape %}` changes nothing: HTML's escaping is never the right one."""
        self.generic_visit(node)
        return node.body

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        for child in node.nodes:
            if isinstance(child, nodes.Const) and type(child.value) in (int, float):
                raise jinja2.TemplateSyntaxError(f"the braces around {child.value} would vanish", child.lineno)
        node.nodes = list(map(_requiring_value, node.nodes))
        return self.generic_visit(node)


def _without_newline(found: re.Match[str]) -> str:
    """Remove the newline after tags that are alone on a line. Jinja's `trim_blocks` would also join lines of text.

    The newline goes into a comment, so that line numbers stay right."""
    return found["raw"] or found["tags"] + "{#\n#}"


def _raw_if_foreign(found: re.Match[str]) -> str:
    return f"{{% raw %}}{found[0]}{{% endraw %}}" if INCLUDE_MARKDOWN.fullmatch(found[0]) else found[0]


@contextmanager
def _reading(source: str, file: str, skipped_lines: int) -> Iterator[nodes.Template]:
    """Give the template's syntax tree. A syntax error in it, or in the work on the tree, becomes BadInput."""
    if re.search(_LOOKS_LIKE_A_COMMENT, source):
        source = _COMMENT_OR_NOT.sub(lambda found: "{% raw %}{#{% endraw %}" if found["literal"] else found[0], source)
    if INCLUDE_MARKDOWN.search(source):
        source = _COMMENT_OR_NOT.sub(_raw_if_foreign, source)
    above = "{#" + "\n" * skipped_lines + "#}"
    try:
        if source.count("{#") > source.count("#}"):  # the comments that are added below would close the author's
            _JINJA.parse(above + source)
        yield _JINJA.parse(above + _TAGS_ALONE.sub(_without_newline, source), file, file)
    except jinja2.TemplateSyntaxError as problem:
        raise BadInput(explained(problem, above + source, file, _JINJA)) from None


def parsed(source: str, file: str, skipped_lines: int) -> nodes.Template:
    """Return a template's syntax tree, or raise BadInput."""
    with _reading(source, file, skipped_lines) as tree:
        return tree


def _compile(source: str, file: str, skipped_lines: int) -> CodeType:
    with _reading(source, file, skipped_lines) as tree:
        return _JINJA.compile(_Rewriter(file).visit(tree).set_environment(_JINJA), file, file)


def compiled(source: str, file: str, skipped_lines: int) -> CodeType:
    """Return a template's code, or raise BadInput. Compiling is slow, so the code is kept on disk."""
    folder = cache_folder() / "templates"
    store = jinja2.FileSystemBytecodeCache(str(folder))
    code = None
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        bucket = store.get_bucket(_JINJA, file, None, f"{_COMPILER}{skipped_lines}:{source}")
        if (code := bucket.code) is None:
            code = bucket.code = _compile(source, file, skipped_lines)
            folder.mkdir(parents=True, exist_ok=True)
            store.set_bucket(bucket)
    return code or _compile(source, file, skipped_lines)
