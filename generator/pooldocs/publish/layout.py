"""Stage two: a pure function from prose, steps and records to Markdown and downloads."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pooldocs.languages.escaping import markdown_text
from pooldocs.publish import blocks, labels
from pooldocs.publish.downloads import Downloads
from pooldocs.publish.links import unlink
from pooldocs.publish.merging import aligned, blocks_of
from pooldocs.publish.troubles import troubles_json
from pooldocs.records.standing import Records, Standing, standing
from pooldocs.tutorial import Trouble
from pooldocs.tutorial.walks import SLOT, Page

_CARDS = "Your card:\n{: .pd-cards }\n\n"  # tells our tabs from an author's own


@dataclass(frozen=True)
class Publication:
    """All paths count from the docs folder."""

    markdown: dict[str, str]  # of each page that differs from its source, without the front matter
    files: dict[str, bytes]
    left_out: frozenset[str]
    most_tabs: int
    troubles: bytes = b"[]"  # for search


def _indented(text: str, indent: str) -> str:
    """Splits at newlines only: a snippet may hold a form feed."""
    return "\n".join(indent + line if line else indent.rstrip() for line in text.split("\n"))


def _tabs(states: Sequence[Standing], texts: Sequence[str]) -> str:
    """One text if all agree, and otherwise a tab for each model."""
    if len(set(texts)) == 1:
        return texts[0]
    return _CARDS + "\n\n".join(
        f'==={"!" * (number == 0)} "{markdown_text(state.walk.name)}"\n\n'
        + _indented(text or "Nothing here for this card.\n{: .pd-note }", "    ")
        for number, (state, text) in enumerate(zip(states, texts, strict=True))
    )


class _Layout:
    def __init__(self, pages: Sequence[Page], records: Records, example: bool) -> None:
        self.pages, self.records, self.example = pages, records, example
        self.downloads = Downloads()

    def slot(self, states: Sequence[Standing], slots: Sequence[str]) -> str:
        if slots[0] == "status":
            return labels.status_table(self.pages, self.records, states[0].walk.uri)
        instructions, outcomes = [], []
        for state, index in zip(states, map(int, slots), strict=True):
            step = state.walk.steps[index]
            assert not isinstance(step, Trouble)
            instructions.append(blocks.instruction(step, state.walk, self.downloads))
            outcomes.append(blocks.outcome(index, state, self.downloads))
        if len(set(instructions)) == 1:
            return f"{instructions[0]}\n\n{_tabs(states, outcomes)}".rstrip("\n")
        return _tabs(states, [f"{a}\n\n{b}".rstrip("\n") for a, b in zip(instructions, outcomes, strict=True)])

    def filled(self, states: Sequence[Standing], texts: Sequence[str]) -> str:
        """One stretch whose prose these walks share."""
        slots = zip(*map(SLOT.findall, texts), strict=True)
        line = rf"(?m)^(.*){SLOT.pattern}$"
        return re.sub(line, lambda found: _indented(self.slot(states, next(slots)), found[1]), texts[0])

    def head(self, states: Sequence[Standing]) -> list[str]:
        parts = [labels.EXAMPLE_NOTICE] if self.example else []
        if any(state.walk.steps for state in states):
            texts = []
            for state in states:
                offer = blocks.archive_offer(state.walk, self.downloads)
                texts.append(f"{labels.explanation(state)}{offer}\n{{: .pd-standing }}")
            parts.append(_tabs(states, texts))
        return parts

    def page(self, page: Page) -> str:
        states = [standing(walk, self.records) for walk in page.walks]
        parts = [
            self.filled(states, texts)
            if shared
            else _tabs(states, [self.filled([state], [text]) for state, text in zip(states, texts, strict=True)])
            for shared, texts in aligned(
                [[_with_rows(block, state) for block in blocks_of(state.walk)] for state in states]
            )
        ]
        title = ""
        if parts and parts[0].startswith("# "):
            title, _, parts[0] = parts[0].partition("\n")
        return "\n\n".join(filter(None, [title, *self.head(states), *parts])) + "\n"


def _with_rows(block: str, state: Standing) -> str:
    """Fills in the troubleshooting rows, and gives them a header unless the author has begun a table."""
    if "\x04" not in block:
        return block
    lines: list[str] = []
    for line in block.split("\n"):
        slot = SLOT.search(line)
        if slot and slot[1] != "status" and isinstance(step := state.walk.steps[int(slot[1])], Trouble):
            in_table = lines and lines[-1].lstrip(" >").startswith("|")
            row = blocks.trouble_row(step) if in_table else f"\n{blocks.TROUBLE_HEADER}{blocks.trouble_row(step)}"
            lines += _indented(row, line[: slot.start()]).split("\n")
        else:
            lines.append(line)
    return "\n".join(lines).strip("\n")


def publish(pages: Sequence[Page], records: Records, example: bool) -> Publication:
    layout, gone = _Layout(pages, records, example), frozenset(page.uri for page in pages if page.left_out)
    markdown = {}
    for page in pages:
        body = page.source[len(page.front_matter) :]
        if not page.left_out and (text := unlink(layout.page(page) if page.walks else body, page.uri, gone)) != body:
            markdown[page.uri] = text
    most_tabs = max((len(page.walks) for page in pages), default=0)
    return Publication(markdown, layout.downloads.files, gone, most_tabs, troubles_json(pages))
