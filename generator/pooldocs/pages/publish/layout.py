"""A pure function from prose, steps and records to Markdown and downloads."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field

from pooldocs import series
from pooldocs.base.wording import listed
from pooldocs.languages.markdown import as_code, as_message, as_text
from pooldocs.pages.publish import labels, steps
from pooldocs.pages.publish.anchors import shared_anchors, with_pool_anchors, without_dead_anchors
from pooldocs.pages.publish.blocks import Block, SlotLine, blocks_of
from pooldocs.pages.publish.chooser import chooser, indented, tabs
from pooldocs.pages.publish.downloads import Downloads
from pooldocs.pages.publish.headings import with_shared_headings
from pooldocs.pages.publish.links import link_to, linked_from, relink
from pooldocs.pages.publish.merging import aligned
from pooldocs.pages.publish.navigation import Navigation
from pooldocs.pages.publish.shortcuts import shortcuts_json
from pooldocs.pages.publish.status import status_tables
from pooldocs.pages.publish.titles import escaped_titles
from pooldocs.pool.inventory import Inventory
from pooldocs.schedulers import scheduler_of
from pooldocs.tutorial import Page, Slot, StepSlot, TableOfContents, Trouble
from pooldocs.tutorial.records.validity import Records, WalkStatus, status_of


@dataclass(frozen=True)
class Publication:
    """Everything that pooldocs adds to a site or changes in it. All paths are relative to the docs folder."""

    # The Markdown, without front matter, of each page that differs from its source.
    markdown: dict[str, str] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()  # the pages that no pool suits
    navigation: Navigation = field(default_factory=Navigation)
    most_tabs: int = 0
    shortcuts: bytes = shortcuts_json([], {}, [])  # the errors, options and hosts that search recognises
    templates: frozenset[str] = frozenset()  # the pages that were rendered
    copies: dict[str, str] = field(default_factory=dict)  # the pages that have no file, each with its front matter
    titles: dict[str, str] = field(default_factory=dict)  # as HTML, for the pages whose front matter needs one


def _tabs(statuses: Sequence[WalkStatus], texts: Sequence[str]) -> str:
    return tabs([status.walk for status in statuses], texts)


def _omissions(page: Page) -> str:
    notes = (f"{as_message(sentence)} So this page leaves that out.\n{{: .pd-note }}" for sentence in page.why_omitted)
    return "\n\n".join(notes)


def _with_pool(heading: str, page: Page) -> str:
    """Add the pool's name to the title of a page's copy, in front of any `{#anchor}`."""
    text, brace, attributes = heading.partition(" {")
    return f"{text} ({as_text(str(page.pool))}){brace}{attributes}" if page.copy_of else heading


class _Layout:
    def __init__(self, pages: Sequence[Page], records: Records, example: bool) -> None:
        self.pages, self.example = pages, example
        self.statuses = {walk: status_of(walk, records) for page in pages for walk in page.walks}
        self.contents, self.downloads = TableOfContents(pages), Downloads()
        gone: dict[str, str | None] = dict.fromkeys(page.uri for page in pages if not page.published)
        pools = {None, *(page.readers_pool for page in pages)}
        self.addresses = {pool: gone | self.contents.addresses_for(pool) for pool in pools}
        self.series_folders = {"", *(posixpath.dirname(page.uri) for page in pages if page.packaged)}
        self.labels_page = next((page.uri for page in pages if page.published and labels.are_explained_on(page)), "")

    def labels_link(self, uri: str) -> str:
        """Return the link from this page to the explanation of the labels, if the site has one."""
        return f"{link_to(self.labels_page, uri)}#{labels.ANCHOR}" if self.labels_page else ""

    def slot(self, statuses: Sequence[WalkStatus], slots: Sequence[Slot]) -> str:
        indices = [slot.index for slot in slots if isinstance(slot, StepSlot)]
        if not indices:
            here = statuses[0].walk.uri
            return status_tables(self.pages, self.statuses, here, self.labels_link(here))
        instructions, outcomes = [], []
        ran_live = any(record.kind == "live" for status in statuses for record in status.current)
        for status, index in zip(statuses, indices, strict=True):
            step = status.walk.steps[index]
            assert not isinstance(step, Trouble)
            instructions.append(steps.instruction(step, status.walk, self.downloads, ran_live))
            outcomes.append(steps.outcome(index, status, self.downloads))
        if len(set(instructions)) == 1:
            return f"{instructions[0]}\n\n{_tabs(statuses, outcomes)}".rstrip("\n")
        return _tabs(statuses, [f"{a}\n\n{b}".rstrip("\n") for a, b in zip(instructions, outcomes, strict=True)])

    def filled(self, statuses: Sequence[WalkStatus], alike: Sequence[Block]) -> str:
        """Return one block that all these walks have, with its slots filled for each walk."""
        texts = []
        for lines in zip(*alike, strict=True):
            if isinstance(lines[0], SlotLine):
                slots = [line.slot for line in lines if isinstance(line, SlotLine)]
                texts.append(indented(self.slot(statuses, slots), lines[0].indent))
            else:
                texts.append(lines[0])
        return "\n".join(texts)

    def tabbed(self, statuses: Sequence[WalkStatus], stretches: Sequence[list[Block]]) -> str:
        texts = []
        for status, own in zip(statuses, stretches, strict=True):
            texts.append("\n\n".join(self.filled([status], [block]) for block in own))
        return _tabs(statuses, texts)

    def head(self, statuses: Sequence[WalkStatus]) -> list[str]:
        parts = [labels.EXAMPLE_NOTICE] if self.example else []
        if any(status.walk.steps for status in statuses):
            texts = []
            for status in statuses:
                offer = steps.archive_offer(status.walk, self.downloads)
                texts.append(
                    f"{labels.explanation(status, self.labels_link(status.walk.uri))}{offer}\n{{: .pd-standing }}"
                )
            parts.append(_tabs(statuses, texts))
        return parts

    def links_to_other_pools(self, page: Page) -> str:
        others = [other for other in self.contents.pages_of(page.template_uri) if other is not page]
        if not others:
            return ""
        links = listed(f"[{as_text(str(other.pool))}]({link_to(other.uri, page.uri)})" for other in others)
        return f"This page is for pool {as_code(str(page.pool))}. There is also one for {links}.\n{{: .pd-note }}"

    def relinked(self, markdown: str, page: Page) -> str:
        copies = {uri: copy for uri, copy in self.addresses[page.readers_pool].items() if copy}
        instead = self.addresses[page.pool] | copies | dict.fromkeys(page.unwanted)
        return relink(markdown, page.uri, instead | self.aliases(page))

    def aliases(self, page: Page) -> dict[str, str | None]:
        """Return the page to which each alias of the series leads from this page, if any."""
        found: dict[str, str | None] = {}
        for folder in self.series_folders:
            for alias, names in series.ALIASES.items():
                uris = (posixpath.join(folder, name) for name in (alias, *names))
                target = self.contents.first_of((uri for uri in uris if uri not in page.unwanted), page.readers_pool)
                found[posixpath.join(folder, alias)] = target.uri if target else None
        return found

    def part_line(self, page: Page) -> str:
        """Return the sentences that say which part a page is, with links to the parts before and after it."""
        title = scheduler_of(page.walks[0].pool).PARTS_TITLE
        parts = self.contents.parts_beside(page) if page.part is not None and title else []
        if len(parts) < 2 or page.heading.startswith("Part "):
            return ""
        number = self.contents.number_of(page)
        neighbours = (
            f"{word}: [{parts[other - 1].heading}]({parts[other - 1].link_from(page.uri)})."
            for word, other in (("Before it", number - 1), ("After it", number + 1))
            if 1 <= other <= len(parts)
        )
        return " ".join([f"Part {number} of *{title}*.", *neighbours]) + "\n{: .pd-note .pd-part }"

    def page(self, page: Page) -> str:
        statuses = [self.statuses[walk] for walk in page.walks]
        parts = []
        renderings = with_shared_headings(page.walks, [blocks_of(walk) for walk in page.walks])
        for shared, stretches in aligned(renderings):
            if shared:
                parts.append(self.filled(statuses, [own[0] for own in stretches]))
            else:
                parts.append(self.tabbed(statuses, stretches))
        title = _with_pool(parts.pop(0), page) if parts and parts[0].startswith("# ") else ""
        body = self.relinked("\n\n".join(filter(None, parts)), page)
        rest = "\n\n".join(filter(None, [_omissions(page), *self.head(statuses), body]))
        head = [self.relinked(title, page), self.part_line(page), self.links_to_other_pools(page)]
        return "\n\n".join(filter(None, [*head, chooser(page.walks, title + rest), rest])) + "\n"


def publish(pages: Sequence[Page], records: Records, inventory: Inventory) -> Publication:
    layout = _Layout(pages, records, inventory.example)
    published = [page for page in pages if page.published]
    markdown = {}
    for page in published:
        body = page.source[len(page.front_matter) :]
        text = layout.page(page) if page.walks else layout.relinked(body, page)
        if text != body or page.copy_of or page.packaged:
            markdown[page.uri] = text
    homes = (page for page in published if posixpath.basename(page.uri) == series.HOME and not page.for_administrators)
    on_home_page = {uri for page in homes for uri in linked_from(markdown.get(page.uri, page.source), page.uri)}
    anchors = shared_anchors(markdown, published)
    return Publication(
        with_pool_anchors(without_dead_anchors(markdown, published), published, anchors),
        layout.downloads.files,
        left_out=frozenset(page.uri for page in pages if page.left_out),
        navigation=Navigation(pages, inventory.pools, on_home_page, anchors),
        most_tabs=max((len(page.walks) for page in pages), default=0),
        shortcuts=shortcuts_json(published, markdown, inventory.pools),
        templates=frozenset(page.uri for page in pages if page.walks),
        copies={page.uri: page.front_matter for page in published if page.copy_of or page.packaged},
        titles=dict(escaped_titles({p.uri: markdown[p.uri] for p in published if p.walks and p.uri in markdown})),
    )
