"""Lines up the renderings of one page for several models, to find what they share."""

import difflib
import re
from collections.abc import Iterator, Sequence

from pooldocs.tutorial import Trouble
from pooldocs.tutorial.walks import SLOT, Walk

_CONTAINER = re.compile(r"([ \t>]*)([-*+:] +|\d+[.)] +)?")
_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})")


def _own_lines(line: str, walk: Walk) -> Iterator[str]:
    """Gives each slot of a line a line of its own, indented for the list item, tab or admonition that it is in."""
    container = _CONTAINER.match(line)
    assert container
    lead, marker = container[1], container[2] or ""
    # Python-Markdown nests by four spaces, though authors often align with a list's text.
    indent = (lead if ">" in lead else " " * (-(-len(lead.expandtabs(4)) // 4) * 4)) + " " * 4 * bool(marker)
    for position, part in enumerate(SLOT.split(line[container.end() :])):
        if position % 2:
            is_row = part != "status" and isinstance(walk.steps[int(part)], Trouble)
            yield from (
                [f"{indent}\x04{part}\x05"] if is_row else [indent.rstrip(), f"{indent}\x04{part}\x05", indent.rstrip()]
            )
        elif position == 0 and marker:
            yield lead + marker + (part.rstrip() or "<span></span>")
        elif part.strip():
            yield indent + part.strip()


def _rows_together(walk: Walk) -> str:
    """Troubleshooting rows form one table, even with blank lines between their calls, and prose ends it."""

    def joined(gap: re.Match[str]) -> str:
        both_rows = all(isinstance(walk.steps[int(index)], Trouble) for index in gap.group(1, 3))
        return f"\x04{gap[1]}\x05\n{gap[2]}" if both_rows else gap[0]

    def ended(row: re.Match[str]) -> str:
        return row[0] + "\n" * isinstance(walk.steps[int(row[1])], Trouble)

    prose = re.sub(r"\x04(\d+)\x05\s*\n([ \t]*)(?=\x04(\d+))", joined, walk.prose)
    return re.sub(r"\x04(\d+)\x05[ \t]*\n(?=[ \t]*[^\s|\x04])", ended, prose)


def blocks_of(walk: Walk) -> list[str]:
    """The top-level Markdown blocks of a walk's prose. What is indented stays with the block above it."""
    blocks: list[list[str]] = [[]]
    fence = ""
    for source_line in _rows_together(walk).split("\n"):
        for line in _own_lines(source_line, walk) if "\x04" in source_line else [source_line]:
            if not fence and line[:1].strip() and blocks[-1] and not blocks[-1][-1].strip():
                blocks.append([])
            if found := _FENCE.match(line):
                closes = fence and found[1].startswith(fence)
                fence = "" if closes else fence or ("" if "`" in line[found.end() :] else found[1])
            blocks[-1].append(line)
    return [text for block in blocks if (text := "\n".join(block).strip("\n"))]


def aligned(renderings: Sequence[list[str]]) -> Iterator[tuple[bool, list[str]]]:
    """Yields each stretch of the page as every walk has it, and whether they agree but for what fills the slots."""
    shapes = [[SLOT.sub("\x04", block) for block in blocks] for blocks in renderings]
    shared = {index: [index] for index in range(len(shapes[0]))}
    for other in shapes[1:]:
        runs = difflib.SequenceMatcher(None, shapes[0], other, autojunk=False).get_matching_blocks()
        partner = {first + n: second + n for first, second, size in runs for n in range(size)}
        shared = {index: [*places, partner[index]] for index, places in shared.items() if index in partner}
    done = [0] * len(renderings)
    for places in [*shared.values(), None]:
        ends = places or [len(blocks) for blocks in renderings]
        between = ["\n\n".join(blocks[start:end]) for blocks, start, end in zip(renderings, done, ends, strict=True)]
        if any(between):
            yield False, between
        if places:
            yield True, [blocks[place] for blocks, place in zip(renderings, places, strict=True)]
            done = [place + 1 for place in places]
