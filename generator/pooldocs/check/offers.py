"""Tells whether a page offers a GPU model to its reader, or only names it, as a benchmark or a data sheet does."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from pooldocs.base.regex import regex
from pooldocs.check.readers.page import indent_of
from pooldocs.check.readers.scopes import Scope, scopes_of
from pooldocs.check.tables.reading import tables_in
from pooldocs.pool.catalog import Designation, Mention
from pooldocs.pool.inventory import Pool
from pooldocs.tutorial import Document

_REQUEST = regex(
    r"(?i)#SBATCH|\bs(?:run|batch|alloc) |--(?:gres|gpus?|constraint|partition)\b|\bgpu:\w|require_gpus|DeviceName"
)
_OFFERS = regex(
    r"(?i)\b(?:ask(?:s|ing)? for|request\w*|choos\w+|select\w*|reserv\w+|access to|available|equipped|offers?|we have"
    r"|(?:to|can|must|should|please) use|nodes?|hosts?|workers?|partitions?|queues?|jobs?|gres|count|quantity"
    r"|(?:the|this|our) (?:cluster|pool|lab)|our (?:\w+ )?GPUs?)\b|^\W*(?:use|take|try|pick)\b|^\W*(?:GPUs?\W+)?\d+ ?x"
)
_ELSEWHERE = regex(
    r"(?i)benchmark|speed-?up|compared|visuali[sz]ation|\b(?:tested|measured|cloud|virtual machines?|laptops?"
    r"|flavou?rs?|upcoming|planned|kubernetes|openshift|node pools?)\b"
    r"|(?:external|other|national|partner) (?:\w+ )?(?:cluster|system|resource|facilit)"
)
_OUTSIDE_THE_SCHEDULER = regex(
    r"(?i)(?:login|front.?end|visuali[sz]ation|desktop|development|\bdav) (?:nodes?|hosts?|servers?|infrastructure)"
    r"(?:\W*$| (?:\w+ )?(?:has|have|with|contains?|equipped)\b)",
    re.MULTILINE,
)
_MACHINE = regex(
    r"\b(?!Each|It|Th(?:is|at|e)\b|One|GPU)([A-Z][\w-]++)\W{0,3} (?:also )?(?:has|contains|offers|provides)\b"
    r"|supercomputer \W?([A-Z]\w+)"
)
_DATA_SHEET = regex(r"(?i)flop|\bsm_\d|capabilit|for example|for instance|such as|e\.g\.|^\W*\[.*\]\W*$")
_ADDRESS = regex(r"[(<]?https?://[^\s)>]*+[)>]?")
_END_OF_SENTENCE = regex(r"(?<!e\.g)(?<!i\.e)[.!?]\s|\n\s*\n|\n(?=\s*(?:[-*+=#|<:!]|\d+\.))")
_NEAR = 120  # characters
_WORDS_OF_A_LABEL = 8
_LINES_OF_A_LIST = 20


class Offers:
    """The mentions with which one document presents a GPU model as one that the reader can have."""

    def __init__(self, document: Document, mentions: Sequence[Mention], pools: Sequence[Pool]) -> None:
        self._document, self._mentions, self._pools = document, mentions, pools

    @cached_property
    def _requested(self) -> set[Designation]:
        requests = {n for n in {each.line for each in self._mentions} if _REQUEST.search(self._document.lines[n - 1])}
        return {each.designation for each in self._mentions if each.line in requests}

    @cached_property
    def _prose(self) -> list[str]:
        """The lines of prose and of comments in code, without web addresses."""
        pairs = itertools.zip_longest(self._document.prose.split("\n"), self._document.shown.split("\n"), fillvalue="")
        return [_ADDRESS.sub("", shown if shown.lstrip().startswith("#") else prose) for prose, shown in pairs]

    @cached_property
    def _scopes(self) -> list[Scope]:
        return scopes_of(self._document)

    @cached_property
    def _rows(self) -> dict[int, str]:
        """For each line with a short cell, the text of its table's headings and of its row's short cells."""
        rows: dict[int, str] = {}
        for table in tables_in(self._document):
            for row in table.rows:
                cells = [cell for cell in row if len(cell.text.split()) <= 2 * _WORDS_OF_A_LABEL]
                text = " | ".join([*table.headings, *(cell.text for cell in cells)])
                rows |= dict.fromkeys((cell.line for cell in cells), text)
        return rows

    def _sentence(self, mention: Mention) -> str:
        """It may begin on the line above, and end on the line below."""
        above, own, below = ("".join(self._prose[max(n - 1, 0) : n]) for n in range(mention.line - 1, mention.line + 2))
        before, _, after = own.partition(mention.written)
        before = _END_OF_SENTENCE.split(f"{'' if above.startswith('#') else above}\n{before}"[-_NEAR:])[-1]
        return before + mention.written + _END_OF_SENTENCE.split(f"{after}\n{below}"[:_NEAR])[0]

    def _surroundings(self, mention: Mention) -> Iterator[str]:
        """Yield the mention's line, and each item of a list under which that line stands."""
        indent = math.inf
        for line in reversed(self._prose[max(mention.line - _LINES_OF_A_LIST, 0) : mention.line]):
            if line.strip() and indent_of(line) < indent:
                indent = indent_of(line)
                yield line

    def _is_ours(self, name: str) -> bool:
        return any(
            name in pool.name.lower() or name in pool.partitions.by_name or pool.find_host(name) for pool in self._pools
        )

    def __contains__(self, mention: Mention) -> bool:
        if mention.designation in self._requested:
            return True
        if not "".join(self._prose[mention.line - 1 : mention.line]):  # other code, or a program's output
            return False
        scopes = [scope for scope in self._scopes if mention.line in scope.lines]
        title = next((scope.title for scope in scopes if scope.lines.start == mention.line), "")
        row = self._rows.get(mention.line, "")
        label = next((each for each in (title, row) if mention.written.lower() in each.lower()), "")
        words = label or self._sentence(mention)
        if any(map(_ELSEWHERE.search, (words, *(scope.title for scope in scopes)))):
            return False
        if any(map(_OUTSIDE_THE_SCHEDULER.search, (*self._surroundings(mention), *(each.title for each in scopes)))):
            return False
        if (machine := _MACHINE.search(words)) and not self._is_ours((machine[1] or machine[2]).lower()):
            return False
        if _OFFERS.search(words) or any(re.search(rf"(?i)\b{re.escape(pool.name)}\b", words) for pool in self._pools):
            return True
        is_label = bool(label) or len(words.split()) <= _WORDS_OF_A_LABEL
        is_about_hardware = any("hardware" in scope.title.lower() for scope in scopes)
        return is_label and (is_about_hardware or not _DATA_SHEET.search(words))
