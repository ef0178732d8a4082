"""`pooldocs series`"""

from collections.abc import Iterator

import click

from pooldocs import series
from pooldocs.base.wording import listed, suggestion
from pooldocs.cli._packaged import path_called, sources_with_series
from pooldocs.cli._series_search import places_with
from pooldocs.series.sources import Sources
from pooldocs.site import open_site
from pooldocs.tutorial import Page


def _state(page: Page | None, sources: Sources) -> str:
    if not page or page.hidden or not (page.packaged or page.overrides):
        return "not chosen in mkdocs.yml"
    if page.left_out:
        return f"left out. {' '.join(page.why_left_out)}"
    state = "extended by yours" if page.extends else "from the series" if page.packaged else "replaced by yours"
    replaced = [each for each in page.snippets if each in sources.originals and not sources.is_packaged(each)]
    return f"{state}, with your {listed(replaced, most=2)}" if replaced else state


def _pages(sources: Sources) -> Iterator[str]:
    pages = {page.path: page for page in open_site(sources.folder, sources.settings).pages if not page.copy_of}
    paths = [sources.path_of(f"docs/{name}") for name in series.page_names()]
    for path in paths:
        yield f"{path:<{max(map(len, paths))}}  {_state(pages.get(path), sources)}"


def _parts(path: str, sources: Sources) -> Iterator[str]:
    name = sources.originals[path]
    text = series.text_of(name)
    if name.startswith("snippets/"):
        yield text.removesuffix("\n")
        return
    yield f'The blocks, for {{% extends "{series.PARENTS}{name.removeprefix("docs/")}" %}} in {path}:'
    for block, inside in series.blocks_in(text).items():
        yield f"  {block:<22}{series.heading_in(inside)}".rstrip()
    pages = (page for page in open_site(sources.folder, sources.settings).pages if page.path == path)
    if snippets := sorted({each for page in pages for each in page.snippets if each.startswith("snippets/")}):
        yield "The snippets that it uses on this site:"
        yield from (f"  {each}" if sources.is_packaged(each) else f"  {each} (yours)" for each in snippets)


def _block(path: str, block: str, sources: Sources) -> str:
    """Return a page that extends the series' page, and repeats one of its blocks."""
    name = sources.originals[path]
    blocks = series.blocks_in(series.text_of(name))
    if block not in blocks:
        raise click.BadParameter(f"{path} has no block `{block}`. {suggestion(block, blocks, 'blocks')}")
    parent = series.PARENTS + name.removeprefix("docs/")
    return f'{{% extends "{parent}" %}}\n\n{{% block {block} %}}{blocks[block]}{{% endblock %}}'


@click.command("series")
@click.argument("name", metavar="[PAGE]", required=False)
@click.argument("block", required=False)
@click.option("--find", metavar="TEXT", help="Show which page or snippet holds this sentence or command.")
def command(name: str | None, block: str | None, find: str | None) -> None:
    """List the pages of the series, and how this site uses each of them.

    With a PAGE, list its blocks and snippets. With a BLOCK too, print that block as a page for you to edit. With the
    name of a snippet, print that snippet. With a PAGE, --find searches only that page.
    """
    sources = sources_with_series()
    if find:
        return click.echo("\n".join(places_with(find, sources, path_called(name, sources) if name else None)))
    if name and block:
        return click.echo(_block(path_called(name, sources), block, sources))
    return click.echo("\n".join(_parts(path_called(name, sources), sources) if name else _pages(sources)))
