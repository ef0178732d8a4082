"""What a table's heading says that its column holds."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from pooldocs.base.regex import regex

Quantity = Literal["time", "nodes", "gpus", "cpus", "ram", "gpu-memory", "jobs"]

NAMES_OF = {
    "partition": regex(
        r"(?:slurm |job |batch )?(?:partition|queue)s?(?:\(s\))?(?:[ /]+(?:names?|queues?|partitions?))?"
    ),
    "qos": regex(r"(?:slurm |allowed |default )?(?:qos|quality of service)(?: names?)?"),
    "feature": regex(r"(?:slurm |node |avail_|active_)?(?:feature|constraint)s?(?: names?)?"),
    "host": regex(r"(?:node|host|server|machine|worker)s?(?: ?(?:names?|list|range))?"),
}
"""For each kind of name, the headings of a column that holds such names."""

_ABOUT_STORAGE = regex(r"quota|mount|backed|backup|\bpath|file ?system|purge|inode")
_ABOUT_A_RUN = regex(
    r"elapsed|speed-?up|efficiency|throughput|total cost|charged|example|batch size|epoch|time \((?:m?s|sec\w*)\)"
    r"|^(?:job (?:type|size)|scenario|application|sms)$"
)
_TITLE_OF_RUNS = regex(
    r"benchmark|\btimings?\b|scaling|measure(?:d|ments)|\bresults\b|job sizes?|requirements?\b|footprint"
    r"|(?<!you )(?<!your )\b(?:needs|requires)\b"
    r"|\b(?:memory|ram|resources?) (?:use|usage|used|needed|required|consumption)\b"
    r"|(?:recommended|suggested|typical) (?:requests?|resources|sizes?|memory|settings)|how much .* (?:need|use)"
)
_TITLE_OF_CLUSTER = regex(
    r"limit|maximum|hardware(?! requirement)|\bspec(?:ification)?s\b|available|installed|equipped"
    r"|\b(?:has|have|offers?)\b|(?:these|following|our) (?:\w+ )?(?:nodes|hosts|machines|servers|partitions|queues)"
)
_TIME = regex(r"time|wall|duration|length|\bt-max|longest")
_IS_TIME_LIMIT = regex(r"max|limit|longest|wall")
_OTHER_TIME = regex(
    r"wait|grace|preempt|idle|cpu|core|gpu|interactive|extend|(?:with|\().*qos|\bmin(?:imum|\.)? ?(?:wall|run|time)"
)
_OTHER_FIGURE = regex(
    r"user|group|account|project|\bgrp|pu\b(?<![cg]pu)|def|\bmin(?!.*max)|recommend|suggest|optimal|request|example|slot|task|need|requir"
    r"|price|cost|rate|charg|weight|bill|hour|ratio|\bused|usage|peak|free|load|idle|alloc|a/i|running|jobs|new|added"
    r"|private|public|owned|condo"
    r"|disk|storage|tmp|scratch|ssd|local|cache|bandwidth|\bbw\b|b/s|speed|clock|hz|freq|channel|\bbus|flop|power|arch|driver"
    r"|cuda|tensor|stream|capab|socket|numa|\bmig\b|(?:per|/) ?(?:core|cpu|thread|rack|chassis)|[cg]pu:[cg]pu"
)
_PER_NODE = regex(r"(?:per|/|each) ?(?:node|server|host|machine|n\b)")
_PER_GPU = regex(r"(?:per|/) ?(?:gpu|card|device)")
_IS_LIMIT = regex(r"max|limit|most|job")
_IS_COUNT = regex(r"count|total|quantity|qty|number|amount|available|#|\bno\b|\bnum")
_GPU = regex(r"gpu|gres|accelerator|card")
_COUNTED: dict[Quantity, re.Pattern[str]] = {
    "cpus": regex(r"core|cpu|thread"),
    "gpus": _GPU,
    "nodes": regex(r"node|server|host|machine"),
}


class Column(NamedTuple):
    """A heading such as `Count` or `Memory` may mean several quantities."""

    quantities: tuple[Quantity, ...] = ()
    is_limit: bool = False
    is_per_node: bool = False
    is_count: bool = False  # the heading says `total`, `number of` or the like


@lru_cache(maxsize=4096)
def kind_of_names(heading: str) -> str | None:
    words = re.sub(r"\(.*\)", "", heading).strip(" :")
    return next((kind for kind, pattern in NAMES_OF.items() if pattern.fullmatch(words)), None)


def is_about_storage(headings: Sequence[str]) -> bool:
    """Return whether the table's partitions are those of disks."""
    return any(map(_ABOUT_STORAGE.search, headings)) and not any(map(_TIME.search, headings))


def is_about_jobs(headings: Sequence[str], titles: Sequence[str] = ()) -> bool:
    """Return whether the rows are jobs or users, as in the output of squeue, a benchmark or a program's needs.

    Of the titles above the table, the first that says what it is about decides."""
    others = [heading for heading in headings if not _ABOUT_A_RUN.search(heading)]
    title = next((each for each in titles if _TITLE_OF_RUNS.search(each) or _TITLE_OF_CLUSTER.search(each)), None)
    has_such_title = title is not None and not _TITLE_OF_CLUSTER.search(title) and not is_about_storage(headings)
    is_about_runs = (has_such_title or len(others) < len(headings)) and not any(map(_IS_LIMIT.search, others))
    return is_about_runs or any(
        re.fullmatch(r"job ?(?:id|name)\w*|user|account|elapsed|maxrss|(?:profile|preset)( name)?", heading)
        for heading in headings
    )


def is_share_of_host(heading: str, headings: Sequence[str]) -> bool:
    """Return whether "memory per GPU" is the RAM that comes with each GPU, as it is beside "CPUs per GPU"."""
    has_cpus = any(_PER_GPU.search(each) and re.match(r"(?:max\S* )?(?:cpu|core)", each) for each in headings)
    return has_cpus and bool(_PER_GPU.search(heading)) and not re.search("vram|^gpu", heading)


def _quantities(words: str) -> tuple[Quantity, ...]:
    is_about_host = re.search(r"cpu|host|system|main", words)
    if re.search(r"mem|ram\b", words):
        if "vram" in words or (_GPU.search(words) and not is_about_host and not _PER_GPU.search(words)):
            return ("gpu-memory",)
        if _PER_GPU.search(words):
            return () if is_about_host or re.search(r"\bram", words) else ("gpu-memory",)
        return ("ram",) if is_about_host else ("ram", "gpu-memory")
    if _PER_GPU.search(words) or re.search(r"\bid\b|index", words):
        return ()
    named = tuple(quantity for quantity, pattern in _COUNTED.items() if pattern.search(words))
    if named:
        return named if len(named) == 1 else ()
    return ("nodes", "gpus") if words and not _IS_COUNT.sub("", words).strip(" .") else ()


@lru_cache(maxsize=4096)
def column_of(heading: str) -> Column:
    """The heading is in lower case. What follows the first words in brackets is a unit or a remark."""
    heading = heading.replace("_", " ")
    if _TIME.search(heading):
        is_default = re.search("def", heading) and "max" not in heading
        is_limit = _IS_TIME_LIMIT.search(heading) and not (is_default or _OTHER_TIME.search(heading))
        return Column(("time",) if is_limit else (), is_limit=True)
    if re.fullmatch(r"max\w*\.? ?(?:jobs? )?submit\w*(?: jobs)?(?: ?(?:per|/) ?user)?", heading):
        return Column(("jobs",), is_limit=True)
    if re.fullmatch(r"max\w*\.? (?:job )?size", heading):
        return Column(("nodes",), is_limit=True)
    if _OTHER_FIGURE.search(heading):
        return Column()
    words = re.sub(r"[(\[].*", "", heading).strip()
    quantities: tuple[Quantity, ...] = (
        ("gpus",) if _PER_NODE.fullmatch(words) else _quantities(_PER_NODE.sub("", words))
    )
    is_per_node = bool(_PER_NODE.search(heading)) and quantities != ("nodes",)
    return Column(quantities, bool(_IS_LIMIT.search(heading)), is_per_node, bool(_IS_COUNT.search(words)))
