"""Splits a walk's prose into top-level Markdown blocks, in which each slot has a line of its own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse

from pooldocs.base.regex import regex
from pooldocs.languages.markdown import fences
from pooldocs.pages.publish.steps import TROUBLE_HEADER, trouble_row
from pooldocs.tutorial import Slot, StepSlot, Trouble, Walk

_CONTAINER = regex(r"(?P<lead>[ \t>]*)(?P<marker>[-*+:] +|\d+[.)] +|)")
_HEADING = regex(r"#{1,6} ")
_NUMBERED = regex(r"\d+[.)] ")


@dataclass(frozen=True)
class SlotLine:
    indent: str
    slot: Slot


@dataclass(frozen=True)
class _TroubleRow:
    indent: str
    trouble: Trouble


Line = str | SlotLine
Block = tuple[Line, ...]


def _source_lines(walk: Walk) -> list[list[str | Slot]]:
    """Return the walk's lines. In each, text and slots take turns, and text comes first and last."""
    lines: list[list[str | Slot]] = [[""]]
    for part in walk.parts:
        if isinstance(part, str):
            first, *rest = part.split("\n")
            lines[-1][-1] = f"{lines[-1][-1]}{first}"
            lines += ([line] for line in rest)
        else:
            lines[-1] += [part, ""]
    return lines


def _own_lines(line: list[str | Slot], walk: Walk) -> Iterator[Line | _TroubleRow]:
    """Give each slot of a line its own line, indented for the list item, quotation, tab or admonition around it."""
    first = str(line[0])
    container = _CONTAINER.match(first)
    assert container, "it matches any text"
    lead, marker, opening = container["lead"], container["marker"], first[container.end() :].strip()
    # Python-Markdown nests by four spaces, though authors often align with a list's text.
    indent = lead if ">" in lead else "    " * ((len(lead.expandtabs(4)) + 3) // 4)
    if marker:
        yield lead + marker + (opening or "<span></span>")
        indent += "    "
    elif opening:
        yield indent + opening
    for part in line[1:]:
        if isinstance(part, str):
            if part.strip():
                yield indent + part.strip()
        elif isinstance(part, StepSlot) and isinstance(step := walk.steps[part.index], Trouble):
            yield _TroubleRow(indent, step)
        else:
            yield from (indent.rstrip(), SlotLine(indent, part), indent.rstrip())


def _is_blank(line: Line) -> bool:
    return isinstance(line, str) and not line.strip()


def _in_table(line: Line) -> bool:
    return isinstance(line, str) and line.lstrip(" \t>").startswith("|")


def _with_trouble_tables(lines: Iterable[Line | _TroubleRow]) -> list[Line]:
    """Join troubles into one table, even across blank lines, and give the table a header if it has none."""
    done: list[Line] = []
    rows_end = -1
    for line in lines:
        if not isinstance(line, _TroubleRow):
            if rows_end == len(done) and not _is_blank(line) and not _in_table(line):
                done.append("")
            done.append(line)
            continue
        if rows_end >= 0 and all(map(_is_blank, done[rows_end:])):
            del done[rows_end:]
        if not (done and _in_table(done[-1])):
            done += [line.indent.rstrip(), *(line.indent + text for text in TROUBLE_HEADER)]
        done.append(line.indent + trouble_row(line.trouble))
        rows_end = len(done)
    return done


def _fenced_lines(lines: list[Line]) -> set[int]:
    """Return the indices of the lines in fenced code, apart from each opening line."""
    text = "\n".join(line if isinstance(line, str) else "" for line in lines)
    inside: set[int] = set()
    for fence in fences(text) if "```" in text or "~~~" in text else ():
        first = text.count("\n", 0, fence.start)
        inside.update(range(first + 1, first + fence.text.count("\n") + 1))
    return inside


def _trimmed(lines: list[Line]) -> Block:
    filled = [index for index, line in enumerate(lines) if line != ""]
    return tuple(lines[filled[0] : filled[-1] + 1]) if filled else ()


def is_heading(line: Line) -> bool:
    return isinstance(line, str) and bool(_HEADING.match(line))


def _is_numbered(line: Line) -> bool:
    return isinstance(line, str) and bool(_NUMBERED.match(line))


def _begins_block(line: Line, above: list[Line]) -> bool:
    if _is_blank(line):
        return False
    first = next(filterfalse(_is_blank, above), "")
    if is_heading(first):
        return True
    at_margin = line[:1].strip() if isinstance(line, str) else not line.indent.startswith(" ")
    if not at_margin or (_is_numbered(line) and _is_numbered(first)):
        return False
    return _is_blank(above[-1]) or is_heading(line)


def blocks_of(walk: Walk) -> list[Block]:
    """Return the walk's blocks. Indented lines stay with the block above, and a numbered list is one block."""
    parted: list[Line | _TroubleRow] = []
    for source_line in _source_lines(walk):
        parted += _own_lines(source_line, walk) if len(source_line) > 1 else [str(source_line[0])]
    lines = _with_trouble_tables(parted)
    fenced = _fenced_lines(lines)
    blocks: list[list[Line]] = [[]]
    for index, line in enumerate(lines):
        if index and index not in fenced and _begins_block(line, blocks[-1]):
            blocks.append([])
        blocks[-1].append(line)
    return [block for block in map(_trimmed, blocks) if block]
