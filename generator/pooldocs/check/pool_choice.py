"""Chooses the pools that a line of the docs is about, and among several the one whose findings are reported."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding, errors
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed
from pooldocs.check.readers.scopes import MAX_SCOPES, scopes_of
from pooldocs.pool.inventory import Pool, parse_inventory
from pooldocs.tutorial import Document

Pools = tuple[Pool, ...]

_COMPARES = regex(r" (?:from|vs|versus|than|unlike|except|not|non|other|outside|compar\w+|differ\w+) ")
_LINES_OF_INTRODUCTION = 4
_SAYS_NO_MORE = {"on", "for", "the", "cluster", "only", "and", "or"}


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.lower()), ""])


def pools_named(title: str, pools: Sequence[Pool]) -> Pools:
    """Return the pools that a title or a file's name is about. One that compares, as with "from", chooses none."""
    words, named = _words(title), set[Pool]()
    for pool in sorted(pools, key=lambda pool: -len(pool.name)):  # "Heron 2" does not name the pool `heron`
        if (name := _words(pool.name)) in words:
            words = words.replace(name, " ")
            named.add(pool)
    return () if _COMPARES.search(words) else tuple(pool for pool in pools if pool in named)


class PoolChoice(NamedTuple):
    """The pools that each line of one document may be about."""

    of_file: Pools
    of_parts: tuple[tuple[range, Pools], ...] = ()  # Each part comes before those that lie inside it.

    def at(self, line: int) -> Pools:
        return next((pools for lines, pools in reversed(self.of_parts) if line in lines), self.of_file)

    @property
    def choices(self) -> list[Pools]:
        return list(dict.fromkeys([self.of_file, *(pools for _, pools in self.of_parts)]))


def _with_introduced_blocks(choice: PoolChoice, document: Document, pools: Pools) -> PoolChoice:
    """A code block may also be for a pool that the text just above it names, as in "On Osprey, use:"."""
    prose, parts = document.prose.split("\n"), list(choice.of_parts)
    for block in document.blocks[:MAX_SCOPES]:
        own = choice.at(block.start)
        above = range(max(block.start - _LINES_OF_INTRODUCTION, 1), block.start + 1)
        named = pools_named(" ".join(prose[n - 1] for n in above if n <= len(prose) and choice.at(n) == own), pools)
        if not set(named) <= set(own):
            parts.append((block, tuple(pool for pool in pools if pool in (*own, *named))))
    return PoolChoice(choice.of_file, tuple(parts))


def choose_pools(document: Document, of_file: Pools, pools: Pools) -> PoolChoice:
    """Let the innermost tab or heading that names a pool decide.

    Inside a part about one pool, a heading that only mentions another, among other words, admits both."""
    choice = PoolChoice(of_file)
    for title, lines, is_tab in scopes_of(document) if len(pools) > 1 else ():
        if len(choice.of_parts) < MAX_SCOPES and (named := pools_named(title, pools)):
            around = choice.at(lines.start)
            is_bare = set(_words(title).split()) <= {*_SAYS_NO_MORE, *_words(" ".join(map(str, named))).split()}
            if not (is_tab or is_bare or set(named) <= set(around)):
                named = tuple(pool for pool in pools if pool in (*named, *around))
            choice = PoolChoice(of_file, (*choice.of_parts, (lines, named)))
    return _with_introduced_blocks(choice, document, pools) if choice.choices != [pools] else choice


@cache
def empty_pool(scheduler: str) -> Pool:
    """Return a pool without hosts, against which only the syntax of a request is judged."""
    inventory = {"format": 1, "pools": {"none": {"scheduler": scheduler, "hosts": {}}}}
    return parse_inventory(json.dumps(inventory)).pools.by_name["none"]


def _distance(findings: list[Finding]) -> tuple[int, int, int]:
    unknown_names = sum(finding.kind.startswith("unknown-") and finding.code == Code.NO_MATCH for finding in findings)
    return unknown_names, len(errors(findings)), sum(finding.code != Code.UNKNOWN_BUILD for finding in findings)


def likeliest_pools(findings: Mapping[Pool, list[Finding]]) -> list[Pool]:
    """Return the pools that know most of the names in an example and, among those, have the fewest findings."""
    least = min(map(_distance, findings.values()))
    return [pool for pool, own in findings.items() if _distance(own) == least]


def naming_all_pools(finding: Finding, pools: Sequence[Pool]) -> Finding:
    """Add to a refusal by one pool that the other pools refuse the request too."""
    if finding.code == Code.NO_MATCH and len(pools) > 1:
        return replace(finding, fix=f"{finding.fix}\nNone of the pools {listed(pools)} serves it.".strip())
    return finding
