"""Writes tests/released/names.txt: the names of the series that a site can override or use. Run it for each release."""

import inspect
import re
import typing
from collections.abc import Iterator
from pathlib import Path

from pooldocs import series
from pooldocs.schedulers import SCHEDULERS, about_parts
from pooldocs.series.about.parts import About

RELEASED = Path(__file__).parent.parent / "tests/released/names.txt"


def _classes_in(annotation: object) -> Iterator[type]:
    """Yield the classes of `about` that a type annotation names, as in `list[Row] | None`."""
    if inspect.isclass(annotation) and "about" in annotation.__module__.split("."):
        yield annotation
    for inner in typing.get_args(annotation):
        yield from _classes_in(inner)


def _attributes(owner: type, path: str, outer: tuple[type, ...] = ()) -> Iterator[str]:
    """Yield the dotted name of each public attribute of a class, and of the classes that those lead to."""
    types = dict.fromkeys(re.findall(r"\bself\.(\w+)", inspect.getsource(owner))) | typing.get_type_hints(owner)
    for name, member in inspect.getmembers(owner):
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        if inspect.isfunction(function) and not name.startswith("_"):
            types[name] = typing.get_type_hints(function).get("return")
    for name, annotation in types.items():
        if not name.startswith("_"):
            yield f"{path}.{name}"
            for inner in set(_classes_in(annotation)) - {owner, *outer}:
                yield from _attributes(inner, f"{path}.{name}", (owner, *outer))


def all_names() -> set[str]:
    """Return every block, snippet and `about` name, in the forms that series/removed.yml describes."""
    pages = [f"docs/{page}" for page in series.page_names()]
    blocks = (f"{page}#{block}" for page in pages for block in series.blocks_in(series.text_of(page)))
    parts = {f"about.{name}": part for scheduler in SCHEDULERS for name, part in about_parts(scheduler).items()}
    below = (name for path, owner in {"about": About, **parts}.items() for name in _attributes(owner, path))
    return {*series.names(), *blocks, *parts, *below}.difference(pages)


def public_names() -> set[str]:
    """Leave out the `about` names that neither the series nor the manual mentions, since no site knows them."""
    texts = map(series.text_of, [*series.names(), "docs/authors/tutorials.md"])
    used = {word for text in texts for word in re.findall(r"[.\"`](\w+)", text)}
    return {name for name in all_names() if not name.startswith("about.") or used.issuperset(name.split(".")[1:])}


if __name__ == "__main__":
    RELEASED.write_text("".join(f"{name}\n" for name in sorted(public_names())), encoding="utf-8")
