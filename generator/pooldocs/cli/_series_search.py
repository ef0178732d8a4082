"""Finds the page or snippet of the series that holds a sentence or a command, for `pooldocs series --find`."""

import re
from collections.abc import Iterator

import click

from pooldocs import series
from pooldocs.base.wording import listed
from pooldocs.series.sources import Sources
from pooldocs.site import open_site
from pooldocs.tutorial import Run, Save

_MOST_PLACES = 10
_CLOSEST = "These lines of the series come closest:"


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def snippets_with(wanted: str, sources: Sources) -> list[str]:
    """Return the snippets that hold this text once they are filled in for the site, each with its pages."""
    text, pages = " ".join(wanted.removeprefix("$ ").lower().split()), dict[str, list[str]]()
    for walk in open_site(sources.folder, sources.settings).walks:
        shown = (step for step in walk.steps if isinstance(step, Save) or (isinstance(step, Run) and not step.hidden))
        for snippet in (snippet for step in shown for snippet in step.snippets):
            if text in " ".join(snippet.text.lower().split()):
                pages.setdefault(snippet.path, []).append(walk.page)
    filled_in = "\n  A `{{ ... }}` in this file writes the text, from its own arguments or from the inventory."
    return [
        f"{path}, on {listed(own, most=3)}" + filled_in * (text not in " ".join(sources.snippet(path).lower().split()))
        for path, own in pages.items()
    ]


def closest_lines(wanted: str) -> Iterator[str]:
    """Yield the lines that have most of the words. A template has other words where the inventory's facts go."""
    words, found = _words(wanted), []
    for name, text in series.all_texts().items():
        blocks = series.blocks_in(text)
        for number, line in enumerate(text.split("\n"), 1):
            if 2 * (score := len(words & _words(line))) > len(words):
                block = next((f", in the block {block}" for block in blocks if line in blocks[block]), "")
                found.append((-score, len(line), f"{name}:{number}{block}\n  {line.strip()[:110]}"))
    if not found:
        raise click.ClickException("No line of the series has most of these words. Try a shorter part of the text.")
    found.sort()
    yield "These lines of the series have all of the words:" if -found[0][0] == len(words) else _CLOSEST
    yield from [place for score, _, place in found if score == found[0][0]][:_MOST_PLACES]
