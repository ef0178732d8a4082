"""The ways into a cluster that are open to an ordinary user: each is a partition with a QOS."""

import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pooldocs.base.regex import regex
from pooldocs.languages.shell.scanner import Word
from pooldocs.pool.inventory import Host, Limit, Limits, Partition, Pool, Qos
from pooldocs.pool.inventory.values import UNLIMITED
from pooldocs.schedulers.slurm.limit_checks import limits_of
from pooldocs.schedulers.slurm.nodes import read_job_lines

_SOUNDS_CLOSED = regex(r"admin|maint|root", re.IGNORECASE)
_FOR_TRIALS = 120  # A route that allows no more minutes than this is for trials, and is taken last.


@dataclass(frozen=True)
class Route:
    pool: Pool
    partition: Partition | None  # None where the inventory names no partitions
    qos: Qos | None
    names_qos: bool = False  # whether the job needs `--qos`, which no job line gives it

    @cached_property
    def limits(self) -> Limits:
        return limits_of(self.partition, self.qos)

    @cached_property
    def _lines(self) -> dict[str, dict[str, Word]]:
        """Return each job line with its options. A line of the partition or QOS replaces the pool's for that option."""
        lines: dict[str, dict[str, Word]] = {}
        for owner in (self.pool, self.partition or Partition(""), self.qos or Qos("")):
            own = {line: read_job_lines([line]).options for line in owner.job_lines}
            replaced = {name for options in own.values() for name in options}
            lines = {line: options for line, options in lines.items() if not replaced & set(options)} | own
        return lines

    @cached_property
    def given(self) -> dict[str, Word]:
        """Return the options that the inventory's job lines set for a job on this route."""
        return {name: word for options in self._lines.values() for name, word in options.items()}

    @property
    def required_options(self) -> tuple[str, ...]:
        return (*self.pool.required_options, *(self.partition.required_options if self.partition else ()))

    def job_words(self, without: Collection[str] = ()) -> list[str]:
        """Return the job lines, quoted for the shell, but for those that give only the options in `without`."""
        lines = (line for line, options in self._lines.items() if not options or set(options) - set(without))
        with suppress(ValueError):  # which the inventory's own check reports
            return [shlex.join(shlex.split(line)) for line in lines]
        return []

    def leads_to(self, host: Host) -> bool:
        return self.partition is None or self.partition.name in host.partitions

    @cached_property
    def obstacles(self) -> tuple[bool, ...]:
        """Return what may keep some users out, the most serious first. Routes are compared by this first."""
        partition, wish = self.partition or Partition(""), self.pool.recommend
        return (
            bool(wish.partition and wish.partition != partition.name),
            bool(wish.qos and wish.qos.lower() != str(self.qos).lower()),
            bool(partition.accounts or partition.groups),
            "account" in self.given,
            partition.hidden or bool(_SOUNDS_CLOSED.search(partition.name)),
            self.names_qos and not knows_its_users(self.pool),
            bool(partition.denied_accounts),
            bool(partition.unchecked_rules or (self.qos and self.qos.unchecked_rules)),
        )

    @property
    def drawbacks(self) -> tuple[bool, ...]:
        """Return what decides between routes that are equally open and give a job equally much."""
        is_for_trials = self.limits.get(Limit("max_time"), UNLIMITED) <= _FOR_TRIALS
        return is_for_trials, self.names_qos, not (self.partition and self.partition.default)


def knows_its_users(pool: Pool) -> bool:
    """Return whether `members` rests on an ordinary user's own accounts and QOS, from which the default QOS comes."""
    return any(qos.default for qos in pool.qos)


def _through(pool: Pool, partition: Partition | None) -> Iterator[Route]:
    plain, possible = Route(pool, partition, None), pool.possible_qos(partition)
    if stated := plain.given.get("qos"):
        if not partition or partition.admits_qos(stated.text):
            yield Route(pool, partition, pool.find_qos(stated.text) or Qos(stated.text))
        return
    is_required = "qos" in plain.required_options
    chooses = partition and (partition.qos or partition.denied_qos)
    if not (pool.default_qos_in(partition) or chooses or any(qos.limits or is_required for qos in possible)):
        yield plain  # whichever QOS the job gets, nothing is known against it
        return
    if not (pool.qos or possible):
        yield plain  # only those that the partition denies are known
    for qos in possible:
        names_qos = is_required or qos != pool.default_qos_in(partition)
        if not (names_qos and "qos" in pool.refused_options):
            yield Route(pool, partition, qos, names_qos)


def open_routes(pool: Pool) -> list[Route]:
    """Return the routes that an ordinary user can take, the preferred one first."""
    partitions = pool.usable_partitions if pool.partitions else (None,)
    routes = (route for partition in partitions for route in _through(pool, partition))
    return sorted(routes, key=lambda route: (route.obstacles, route.drawbacks))
