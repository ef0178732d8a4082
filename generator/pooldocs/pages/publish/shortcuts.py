"""The data from which the search offers direct links: to an error's row, to an option, and to a host."""

import html
import json
from collections.abc import Mapping, Sequence

from pooldocs.base.regex import regex
from pooldocs.base.wording import slug
from pooldocs.languages.markdown import stretches
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers import scheduler_of
from pooldocs.tutorial import Page, Trouble
from pooldocs.tutorial.steps import fixed_parts

_OPTION = regex(r"(?<![\w-])--[a-z][\w-]*")
_TABLE_OF_HOSTS = 'class="pd-hosts"'


def _most_basic_first(pages: Sequence[Page]) -> list[Page]:
    """Return the pages in the menu's order, except that a numbered part comes before every later part."""

    def place(page: Page) -> tuple[object, ...]:
        later = (other for other in pages if page.part is not None and (other.part or 0) > page.part)
        return page.for_administrators, min(each.menu_order for each in (page, *later)), page.part or 0

    return sorted(pages, key=place)


def _rows(page: Page) -> list[dict[str, list[str]]]:
    """Return the messages of each troubleshooting row, each with the parts of it that do not vary."""
    steps = (step for walk in page.walks for step in walk.steps)
    rows = dict.fromkeys((step.look_for, *step.also) for step in steps if isinstance(step, Trouble))
    return [{message: fixed_parts(message) for message in row} for row in rows]


def _names(page: Page, markdown: str, pools: Sequence[Pool]) -> dict[str, list[str]]:
    """Return the options that a page's sentences explain, those that only its code uses, and the hosts it lists."""
    options: dict[str, set[str]] = {"code": set(), "fence": set()}
    for stretch in stretches(markdown):
        if stretch.kind in options:
            options[stretch.kind].update(_OPTION.findall(stretch.text))
    listed = [pool for pool in pools if page.pool in (None, pool)] if _TABLE_OF_HOSTS in markdown else []
    return {
        "listed": sorted({host.name for pool in listed for host in pool.hosts}),
        "explained": sorted(options["code"]),
        "used": sorted(options["fence"] - options["code"]),
    }


def shortcuts_json(pages: Sequence[Page], markdown: Mapping[str, str], pools: Sequence[Pool]) -> bytes:
    """Take the published pages and their Markdown by address, and return the file that shortcuts.js reads."""
    about_pools = {
        slug(pool.name): {"name": pool.name, "scheduler": scheduler.TITLE, "words": scheduler.OWN_WORDS}
        for pool, scheduler in zip(pools, map(scheduler_of, pools), strict=True)
    }
    about_pages = [
        {
            "uri": page.uri,
            "title": html.unescape(page.title).removesuffix(f" ({page.pool})"),
            "pool": slug(page.readers_pool.name) if page.readers_pool else None,
            "rows": _rows(page),
            "names": _names(page, markdown.get(page.uri, ""), pools),
        }
        for page in _most_basic_first([page for page in pages if page.walks])
    ]
    return json.dumps({"pools": about_pools, "pages": about_pages}, separators=(",", ":")).encode()
