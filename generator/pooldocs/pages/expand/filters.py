"""Our filters, and versions of Jinja's that keep a fragment's parts apart. Other filters make one value of it."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import jinja2
from jinja2 import filters
from markupsafe import Markup

from pooldocs.base import wording
from pooldocs.languages.values import ShellPath, Value, Written
from pooldocs.tutorial.fragments import Fragment, Part, Text, TextPart, fragment_of, joined, text_of


def concatenated(things: Sequence[object]) -> object:
    """Join the operands of `~`."""
    if any(isinstance(thing, Fragment | Markup | ShellPath) for thing in things):
        return joined(things)
    return "".join(map(str, things))


def _with_text(part: TextPart, text: str) -> TextPart:
    return replace(part, text=text) if isinstance(part, Value) else text


def _in_each_part(change: Callable[[str], str]) -> Callable[[object], str]:
    def changed(value: object) -> str:
        if isinstance(value, Text):
            return Text([_with_text(part, change(text_of(part))) for part in value.parts])
        return change(str(value))

    return changed


def _trim(value: object, chars: str | None = None) -> object:
    if not isinstance(value, Fragment):
        return str(value).strip(chars)
    parts: list[Part] = list(value.parts)
    for edge, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while parts and isinstance(part := parts[edge], TextPart):
            if rest := strip(text_of(part), chars):
                parts[edge] = _with_text(part, rest)
                break
            del parts[edge]
    return fragment_of(parts)


def _indent(value: Any, width: int | str = 4, first: bool = False, blank: bool = False) -> object:
    if not isinstance(value, Fragment):
        return filters.do_indent(value, width, first, blank)
    margin = width if isinstance(width, str) else " " * width
    parts: list[Part] = []
    starts_line = first
    for part in value.parts:
        if not isinstance(part, TextPart):
            parts += [margin, part] if starts_line else [part]
            starts_line = False
            continue
        lines: list[str] = []
        for line in text_of(part).splitlines(keepends=True):
            if starts_line and (blank or line != "\n"):
                if lines:
                    lines.append(margin)
                else:  # outside the part, which may be a value
                    parts.append(margin)
            lines.append(line)
            starts_line = line.endswith("\n")
        parts.append(_with_text(part, "".join(lines)))
    return fragment_of(parts)


def _replace(value: object, old: object, new: object, count: int | None = None) -> str:
    wanted = str(value).replace(str(old), str(new), -1 if count is None else count)
    if not (isinstance(value, Text) and str(old)):
        return wanted
    inserted = str(new) if not str(new).strip() else Value(str(new))
    parts: list[TextPart] = []
    for part in value.parts:
        if isinstance(part, Value):
            parts.append(Value(part.text.replace(str(old), str(new))) if str(old) in part.text else part)
        else:
            first, *rest = part.split(str(old))
            parts += [first, *(piece for text in rest for piece in (inserted, text))]
    return Text(parts) if Text(parts) == wanted else wanted  # they differ where a match lies across two parts


@jinja2.pass_environment
def _join(environment: jinja2.Environment, items: Iterable[Any], d: object = "", attribute: Any = None) -> object:
    if attribute is not None:
        items = map(filters.make_attrgetter(environment, attribute), items)
    things = [thing for item in items for thing in (d, item)]
    return concatenated(things[1:])


def _safe(value: object) -> Fragment:
    """Treat a value as the author's own text. The values inside a fragment are still escaped."""
    return value if isinstance(value, Fragment) else Text([str(value)])


def _string(value: object) -> object:
    return value if isinstance(value, str | Fragment) else str(value)


@jinja2.pass_eval_context
def _tojson(context: Any, value: object, indent: int | None = None) -> Written:
    return Written(str(filters.do_tojson(context, value, indent)), "yaml", "python", "markdown", "text", "other")


FILTERS: dict[str, Callable[..., Any]] = {
    "upper": _in_each_part(str.upper),
    "lower": _in_each_part(str.lower),
    "trim": _trim,
    "indent": _indent,
    "replace": _replace,
    "join": _join,
    "safe": _safe,
    "string": _string,
    "tojson": _tojson,
    "listed": wording.listed,
    "counted": wording.counted,
    "slug": lambda value: wording.slug(str(value)),
    "quoted": lambda value: json.dumps(str(value), ensure_ascii=False),
}
