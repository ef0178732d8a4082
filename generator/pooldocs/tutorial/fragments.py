"""The output of a template as typed parts: the author's own text, the values that it prints, and its steps.

A macro or a `{% set %}` block gives a fragment. A filter or a comparison sees a fragment as plain text. Printing it
gives its parts back, so each value is escaped once, at its final position.
"""

from collections.abc import Iterable, Sequence
from typing import Self

from markupsafe import Markup

from pooldocs.base.findings import Mistake
from pooldocs.languages.markdown import as_message
from pooldocs.languages.values import Value
from pooldocs.tutorial import StatusSlot, Step

TextPart = str | Value
Part = TextPart | Step | StatusSlot


def text_of(part: TextPart) -> str:
    return part.text if isinstance(part, Value) else part


class Text(str):
    """A fragment without steps."""

    parts: Sequence[TextPart]

    def __new__(cls, parts: Sequence[TextPart]) -> Self:
        text = super().__new__(cls, "".join(map(text_of, parts)))
        text.parts = parts
        return text

    def __add__(self, other: object) -> "Fragment":  # type: ignore[override]
        return joined([self, other]) if isinstance(other, str | Passage) else NotImplemented

    def __radd__(self, other: object) -> "Fragment":
        return joined([other, self]) if isinstance(other, str) else NotImplemented


class Passage:
    """A fragment with steps. It is not a string, so that no string operation can silently drop a step."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts

    def __str__(self) -> str:
        raise Mistake("This treats a step as text.", "Print it as it is, or through `trim`, `indent` or `join`.")

    def __add__(self, other: object) -> "Fragment":
        return joined([self, other])

    def __radd__(self, other: object) -> "Fragment":
        return joined([other, self])


Fragment = Text | Passage


def fragment_of(parts: Sequence[Part]) -> Fragment:
    text_parts = [part for part in parts if isinstance(part, TextPart)]
    return Text(text_parts) if len(text_parts) == len(parts) else Passage(parts)


def parts_of(thing: object) -> Sequence[Part]:
    if isinstance(thing, Fragment):
        return thing.parts
    return [str(thing)] if isinstance(thing, Markup) else [Value.of(thing)]


def text_parts_of(parts: Iterable[Part]) -> list[TextPart]:
    """Return the parts for something that cannot hold steps, such as a snippet. Raises Mistake if there is one."""
    text_parts = []
    for part in parts:
        if not isinstance(part, TextPart):
            raise Mistake("A step or `status()` cannot be used here.", "Print it in the page itself.")
        text_parts.append(part)
    return text_parts


def joined(things: Iterable[object]) -> Fragment:
    """Join things into one fragment. Adjacent values become one, since some positions can hold only a whole value.

    A path stays apart, because only its own variables may be expanded."""
    parts: list[Part] = []
    for thing in things:
        for part in parts_of(thing):
            last = parts[-1] if parts else None
            if isinstance(last, Value) and isinstance(part, Value) and not (last.is_path or part.is_path):
                parts[-1] = Value(last.text + part.text)
            else:
                parts.append(part)
    return fragment_of(parts)


def markup(template: str, *things: object) -> Fragment:
    """Fill each `{}` in our own Markdown with a value or a fragment."""
    first, *rest = template.split("{}")
    parts: list[Part] = [first]
    for thing, text in zip(things, rest, strict=True):
        parts += [*parts_of(thing), text]
    return fragment_of(parts)


def separated(things: Sequence[object], separator: str, each: str = "{}") -> Fragment:
    """Join things with the Markdown `separator` between them, and the Markdown `each` around every one."""
    return markup(separator.join([each] * len(things)), *things)


def in_a_row(things: Sequence[object], each: str = "{}", word: str = "and") -> Fragment:
    """Join things as `a, b and c`, with the Markdown `each` around every one."""
    *others, last = [each] * len(things)
    return markup(f"{', '.join(others)} {word} {last}" if others else last, *things)


def with_code(message: str) -> Fragment:
    return Text([as_message(message)])
