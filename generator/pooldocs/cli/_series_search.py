"""Finds the page or snippet of the series that holds a sentence or a command, for `pooldocs series --find`."""

import fnmatch
import glob
import re
import textwrap
from collections.abc import Iterator, Sequence

import click

from pooldocs import series
from pooldocs.base.files import MAX_PAGE
from pooldocs.base.wording import listed
from pooldocs.series.sources import Sources
from pooldocs.site import Site, open_site
from pooldocs.tutorial import Page, Run, Save

_MOST_PLACES = 10
_WIDTH = 110  # of a line that is shown


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _place(path: str, text: str, number: int, start: int = 0) -> str:
    """Return the file, line and block, and below them the line from `start` on."""
    line, blocks = text.split("\n")[number - 1], series.blocks_in(text)
    block = next((f", in the block {block}" for block in blocks if line in blocks[block]), "")
    shown = line.strip() if start < _WIDTH // 3 else f"... {line[start:]}"
    return f"{path}:{number}{block}\n  {textwrap.shorten(shown, _WIDTH, placeholder=' ...')}"


def _whose(path: str, site: Site) -> str:
    return f"The series' {path}" if site.sources.is_packaged(path) else f"Your {path}"


def _as_written(wanted: str, searched: Sequence[Page], site: Site) -> Iterator[str]:
    """Yield the lines that hold the text, in these pages and their snippets."""
    words = (r"[`*]*".join(map(re.escape, word)) for word in wanted.split())  # a browser shows no Markdown marks
    pattern = re.compile(r"[`*]*\s+[`*]*".join(words), re.IGNORECASE)
    for path in dict.fromkeys(path for page in searched for path in (page.path, *page.snippets)):
        text = site.sources.text(path, MAX_PAGE)
        if found := pattern.search(text):
            number, start = text.count("\n", 0, found.start()) + 1, text.rfind("\n", 0, found.start()) + 1
            yield _place(_whose(path, site), text, number, found.start() - start)
            if users := [page.path for page in site.pages if page.walks and path in page.snippets]:
                yield f"  It is used on {listed(users, most=3)}."


def _lines_that_can_write(wanted: str, path: str, site: Site) -> Iterator[str]:
    """Yield the lines of a template that become the whole text if their `{{ ... }}` have the right values."""
    text = site.sources.text(path, MAX_PAGE)
    for number, line in enumerate(text.split("\n") if path.endswith(".j2") else (), 1):
        fixed = re.split(r"\{\{.*?\}\}", _plain(line))
        if len(fixed) > 1 and _words("".join(fixed)) and fnmatch.fnmatchcase(wanted, "*".join(map(glob.escape, fixed))):
            yield _place(_whose(path, site), text, number)


def _as_filled_in(wanted: str, searched: Sequence[Page], site: Site) -> Iterator[str]:
    """Yield the template lines that can write the text, and then the snippets that show it once they are filled in."""
    pages = dict[str, list[str]]()
    for walk in (walk for page in searched for walk in page.walks):
        shown = (step for step in walk.steps if isinstance(step, Save) or (isinstance(step, Run) and not step.hidden))
        for snippet in (snippet for step in shown for snippet in step.snippets):
            if wanted in _plain(snippet.text) and wanted not in _plain(snippet.source):
                pages.setdefault(snippet.path, []).append(walk.page)
    used = (path for page in searched if any(page.path in own for own in pages.values()) for path in page.snippets)
    yield from (place for path in dict.fromkeys(used) for place in _lines_that_can_write(wanted, path, site))
    for path, own in pages.items():
        yield f"{path}, on {listed(own, most=3)}"
        yield "  A `{{ ... }}` or an `include` in this file writes the text, so the file itself looks different."


def _closest_lines(wanted: str) -> Iterator[str]:
    """Yield the lines that have most of the words. A template has other words where the inventory's facts go."""
    words, found = _words(wanted), []
    for name, text in series.all_texts().items():
        for number, line in enumerate(text.split("\n"), 1):
            if 2 * (score := len(words & _words(line))) > len(words):
                found.append((-score, len(line), _place(f"The series' {name}", text, number)))
    if not found:
        raise click.ClickException("No line of the series has most of these words. Try a shorter part of the text.")
    found.sort()
    yield "These lines of the series come closest:"
    yield from [place for score, _, place in found if score == found[0][0]][:_MOST_PLACES]


def places_with(text: str, sources: Sources, only: str | None) -> list[str]:
    """Return the lines of the report. With `only`, which is a page's path, the other pages are not searched."""
    wanted, site = _plain(text.removeprefix("$ ")), open_site(sources.folder, sources.settings)
    searched = [page for page in site.pages if page.walks and only in (None, page.path)]
    if only and not searched:
        raise click.ClickException(f"{only} is no page of this site. `pooldocs series` lists the pages.")
    found = [*_as_written(wanted, searched, site), *_as_filled_in(wanted, searched, site)]
    if found or not only:
        return found or list(_closest_lines(wanted))
    return [f"{only} does not have exactly this text.", *places_with(text, sources, None)]
