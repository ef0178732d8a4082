"""Reads a cell as people write it. Each function returns every value that the cell may mean, or none if unsure."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress

from pooldocs.base.regex import regex
from pooldocs.languages import host_lists
from pooldocs.pool.inventory.values import UNLIMITED, slurm_time

_NUMBER = r"(?<![\w.])(\d{1,3}(?:,\d{3})++|\d{1,9}+(?:\.\d{1,4})?)"
_MINUTES = {"w": 7 * 24 * 60, "d": 24 * 60, "h": 60, "m": 1, "s": 1 / 60}
_TIME_UNIT = r"(w(?:ee)?ks?|w|d(?:ays?)?|h(?:ou)?rs?|h|min(?:ute)?s?|m|sec(?:ond)?s?|s)(?![a-z])"
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}
_MIB = {"m": 1, "g": 1024, "t": 1024 * 1024}
_SIZE_UNIT = r"([mgt])(?:i?b|o|bytes?)?(?![a-z])"
_SLURM_TIME = regex(r"\d{1,4}-\d\d?(?::\d\d){0,2}(?![\d ]*[a-z])|(?:\d{1,4}-)?\d{1,5}(?::\d\d){1,2}")
_NO_LIMIT = regex(r"unlimited|infinite|no (?:time )?limit|\u221e")
_REMARK = regex(r"\([^()]*\)")
_FILLER = regex(r"\b(?:max(?:imum)?|default|up to|or|and|each|per node|usable|total|ram|ddr\d\w*|hbm\d?\w*|x)\b")
_COUNTED = regex(r"\b(?:nodes?|servers?|gpus?|cpus?|cores?|threads?)\b")
_GPU_COUNT = regex(
    r"(?<![\w.])(\d\d?)(?: ?x ?| (?=[a-z]))(?!gi?b|g\b)|(?<![a-z])x ?(\d\d?)\b(?! ?g)|\((\d\d?)\)|:(\d\d?)\b(?!g)"
)
_OTHER_RESOURCE = regex(r"(?<![^\s,])(?!(?:gres/)?gpu:)[a-z][\w/-]*+:[^\s,(]++(?:\([^()]*\))?")
_SPAN_OF_HOSTS = regex(r"(?<![\w.-])([a-z][\w-]{0,60}?)(\d{1,9}) ?(?:-|to|\.{2,3}) ?\1?(\d{1,9})(?![\w-])")
HOST_LIST = regex(r"(?:[\w-]++|\[\d[\d,-]{0,2000}+\])++")


def _number(text: str) -> float:
    return float(text.replace(",", ""))


def _amounts(text: str, heading: str, unit: str, units: dict[str, float] | dict[str, int]) -> list[float]:
    """A number without a unit has that of the cell or the heading, or else any. Other words make a cell unsure."""
    amount = re.compile(rf"{_NUMBER}[ -]?(?:{unit})?")
    text = re.sub(r"(?<=[a-z])(?=\d+ ?[hms])", " ", text)  # as in 1d12h
    if re.search("[a-z]", amount.sub("", _FILLER.sub("", _REMARK.sub("", text)))):
        return []
    found = amount.findall(text)
    named = [each for _, each in found if each] or re.findall(rf"(?<![a-z]){unit}", heading)
    usual = [each[0] for each in named] or list(units)
    return [_number(number) * units[each] for number, own in found for each in own[:1] or usual]


def times(text: str, heading: str) -> list[float]:
    """Return minutes. `48:00` may be hours or minutes, and `1 day 12 hours` is also their sum."""
    minutes: list[float] = [UNLIMITED] if _NO_LIMIT.search(text) else []
    for written in _SLURM_TIME.findall(text):
        minutes += [slurm_time(written)]
        minutes += [slurm_time(f"{written}:00")] if re.fullmatch(r"\d+:\d+", written) else []
    others = _amounts(_SLURM_TIME.sub("", text), heading, _TIME_UNIT, _MINUTES)
    return minutes + others + ([sum(others)] if len(others) > 1 else [])


def sizes(text: str, heading: str) -> list[float]:
    """Return MiB. A range or a bound is no size."""
    if re.search(r"[+<>\u2264\u2265]|[\db] ?(?:-|to) ?\d|up to", text):
        return []
    found = _amounts(re.sub(r"(?<=\d)x", " x ", text), heading, _SIZE_UNIT, _MIB)
    factor = re.match(r"(\d\d?) ?x", text)
    return found + [size * int(factor[1]) for size in found if factor]


def sizes_among_words(text: str) -> list[float]:
    """Return the MiB of each number that has a unit of size, as in `50 GB and 1M files`."""
    found = re.findall(rf"{_NUMBER} ?([mgt](?=i?b)|[gt]\b)", text)
    return [_number(number) * _MIB[unit] for number, unit in found]


def days_among_words(text: str) -> list[float]:
    found = re.findall(rf"{_NUMBER}[ -]?({'|'.join(_DAYS)})s?\b", text)
    return [_number(number) * _DAYS[unit] for number, unit in found]


def counts(text: str) -> list[float]:
    """`2 x 32` is also their product. A range is a limit of some kind, and no count."""
    bare = _FILLER.sub("", _COUNTED.sub("", re.sub(r"(?<=\d)x", " ", _REMARK.sub("", text))))
    if re.search(r"[a-z<>+~%\u2264\u2265-]", bare) or "up to" in text or not re.search(r"\d", bare):
        return []
    numbers = [_number(each) for each in re.findall(_NUMBER, re.sub(r"(?<=\d)x", " ", text))]
    return numbers + ([math.prod(numbers), sum(numbers)] if len(numbers) > 1 else [])


def without_other_resources(gres: str) -> str:
    """Return a list of Slurm's generic resources without those that are no GPUs, such as `ssd:1` or `shard:a100:8`."""
    return _OTHER_RESOURCE.sub("", gres).strip(", ")


def gpu_counts(text: str) -> list[float]:
    """Also read `4 x A100`, `A100 (4)` and `gpu:a100:4`."""
    numbers = [float(next(filter(None, groups))) for groups in _GPU_COUNT.findall(text)]
    return counts(text) or ([*numbers, sum(numbers)] if numbers and "up to" not in text else [])


def expanded(host_list: str, known_hosts: int) -> list[str]:
    """Return no names if it is no list of hosts, or far too long to be one of a cluster with so many."""
    if "[" not in host_list:
        return [host_list]
    with suppress(ValueError):
        return host_lists.expand(host_list, min(2 * known_hosts + 500, host_lists.MAX_HOSTS))
    return []


def has_absent_hosts(names: Sequence[str], absent: Collection[str]) -> bool:
    """Return whether a list of hosts is wrong. A range may pass over a few that are missing from its middle."""
    return bool(absent) and (names[0] in absent or names[-1] in absent or 10 * len(absent) > len(names))


def host_lists_in(text: str, is_one_name: Callable[[str], object]) -> list[str]:
    """Return each word that may name hosts, with `n01 to n20` and `n{01..20}` in Slurm's notation.

    `is_one_name` tells whether a word such as `c6-8` is the name of one host, and so no range."""
    text = re.sub(r"\{(\d+)\.\.(\d+)\}", r"[\1-\2]", _REMARK.sub("", text))
    text = re.sub(r"\[[\d, -]+\]", lambda brackets: brackets[0].replace(" ", ""), text)
    return HOST_LIST.findall(
        _SPAN_OF_HOSTS.sub(lambda span: span[0] if is_one_name(span[0]) else span.expand(r"\1[\2-\3]"), text)
    )
