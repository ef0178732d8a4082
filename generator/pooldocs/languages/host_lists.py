"""Slurm's notation for a list of hosts: `k80-[01-04],rtx-01`."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence

from pooldocs.base.grouping import grouped
from pooldocs.base.regex import regex

MAX_HOSTS = 50_000  # the limit for one list, and for one pool

_NAME = r"(?:[^\s,\[\]]|\[[0-9]{1,9}(?:[-,][0-9]{1,9})*\])+"
_ONE_NAME = regex(r"[^\s,\[\]]+")
_NUMBERED = regex(r"(.*?)([0-9]{1,9})?")


def _numbers(ranges: str) -> list[tuple[range, int]]:
    spans = []
    for span in ranges.split(","):
        first, _, last = span.partition("-")
        if "-" in last or int(first) > int(last or first):
            raise ValueError(f"`{span}` is not a range from low to high")
        spans.append((range(int(first), int(last or first) + 1), len(first)))
    return spans


def expand(text: str, most: int = MAX_HOSTS) -> list[str]:
    """Return the names in a host list. Raises ValueError if the list is malformed or too long."""
    if _ONE_NAME.fullmatch(text):
        return [text]
    if re.sub(_NAME, "", text).strip(", \t"):
        raise ValueError("its brackets must hold numbers and ranges, as in `node[01-04,07]`")
    names: list[str] = []
    for name in re.findall(_NAME, text):
        parts = re.split(r"[\[\]]", name)
        brackets = [_numbers(ranges) for ranges in parts[1::2]]
        if len(names) + math.prod(sum(len(span) for span, _ in spans) for spans in brackets) > most:
            raise ValueError(f"it names more nodes than the limit of {most:,}")
        choices = [[f"{number:0{width}}" for span, width in spans for number in span] for spans in brackets]
        for chosen in itertools.product(*choices):
            names.append("".join(itertools.chain(*zip(parts[::2], [*chosen, ""], strict=True))))
    return names


def _ranges(numbers: Sequence[str]) -> str:
    runs = grouped(enumerate(sorted(numbers)), lambda entry: int(entry[1]) - entry[0])
    return ",".join(f"{run[0][1]}-{run[-1][1]}" if len(run) > 1 else run[0][1] for run in runs)


def ranges(names: Iterable[str]) -> list[str]:
    """Join the names that differ only in their last number into ranges, such as `node[01-04]`."""
    split = [found.groups("") for name in dict.fromkeys(names) if (found := _NUMBERED.fullmatch(name))]
    return [
        f"{same[0][0]}[{_ranges([number for _, number in same])}]" if len(same) > 1 else "".join(same[0])
        for same in grouped(split, lambda name: (name[0], len(name[1])))
    ]


def compress(names: Iterable[str]) -> str:
    return ",".join(ranges(names))
