"""Decides what no single example can tell: that a text is about another centre, or that many share one spelling."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.regex import regex
from pooldocs.base.wording import counted, listed
from pooldocs.check.pool_choice import pools_named
from pooldocs.pool.inventory import Pool
from pooldocs.tutorial import Document

ABOUT_THE_POOL = (Code.NO_MATCH, Code.STALE_MODEL, Code.STALE_PARTITION, Code.STALE_MODULE, Code.WRONG_ROW)

_PARTITION = regex(r"(?:(?:#SBATCH|\bs(?:run|batch|alloc))\b[^\n]{0,200}? -p|--partition)[= ]+(\w[\w.-]*)")
_NAME = r"(?![CG]PU|HPC|Slurm|SLURM|Linux|The\b)([A-Z]\w{2,40})"
_ON_A_NAME = regex(rf"\b[Oo]n (?:the )?(?:supercomputer |cluster )?[\[*`]*{_NAME}")
_A_MACHINE = regex(
    rf"(?:supercomputer|cluster) [\[*`]*{_NAME}|\b{_NAME}[*`]* (?:is an? (?:\w+ )?)?(?:supercomputer|cluster)"
)


def parts_about_other_clusters(document: Document, pools: Sequence[Pool]) -> Iterator[tuple[str, range]]:
    """Yield the name and the lines of each part that goes from "on NAME" to the next machine, and is not about a pool.

    One unknown partition is more likely a mistake, so the page must ask for several."""
    ours = {name for pool in pools for name in (*pool.partitions.by_name, *pool.retired.partitions)}
    asked = [set(_PARTITION.findall(line)) for line in document.shown.split("\n")]
    if len(set().union(*asked) - ours) < 2:
        return
    machines = {before or after for before, after in _A_MACHINE.findall(document.prose)}
    starts = {
        number: name
        for number, line in enumerate(document.prose.split("\n"), 1)
        for name in _ON_A_NAME.findall(line)
        if name in machines or pools_named(name, pools)
    }
    for start, end in itertools.pairwise([*starts, len(asked) + 1]):
        here = set().union(*asked[start - 1 : end - 1])
        if here and not here & ours and not any(starts[start].lower() in pool.name.lower() for pool in pools):
            yield starts[start], range(start, end)


def with_letter_case_once(findings: Sequence[Finding]) -> list[Finding]:
    """Keep the first of a pool's GPU types in another letter case, since one fact decides them all."""
    kept = [finding for finding in findings if "listed_as" not in finding.values]
    for first, *others in grouped(
        (each for each in findings if "listed_as" in each.values), lambda f: f.values["pool"]
    ):
        places = listed((f"{each.file}:{each.line}" for each in others), most=20)
        more = f"\nThe letter case also differs in {counted(len(others), 'other request')}: {places}." if others else ""
        kept.append(replace(first, fix=first.fix + more))
    return sorted(kept)
