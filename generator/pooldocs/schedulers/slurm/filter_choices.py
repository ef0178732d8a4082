"""Finds out which partition, QOS and account a site's submit filter chooses for a job.

A dry run tells the partition alone, so the other two are read from a held job, which is cancelled at once."""

import re
import shlex
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from pooldocs.base.programs import run_program
from pooldocs.base.regex import regex
from pooldocs.pool.inventory import Limit, Partition, Pool
from pooldocs.pool.inventory.values import UNLIMITED
from pooldocs.schedulers.dry_runs import PAUSE, TIME_LIMIT
from pooldocs.schedulers.probing import HiddenRule
from pooldocs.schedulers.slurm.dry_run import Options, as_arguments, neutral_variables
from pooldocs.schedulers.slurm.filter_trials import Change, changed
from pooldocs.schedulers.slurm.live_cluster import output_of
from pooldocs.schedulers.slurm.request import GPU_SPELLINGS

_WEEK = 7 * 24 * 60  # minutes. A job of this length is tried where nothing limits the time.
_PARTITION = regex(r" in partition (\S+)")
# The subshell goes on, and cancels the job, even if its parent is killed.
_HELD_JOB = """(job=$(sbatch --parsable --hold --output=/dev/null {} --wrap=true) || exit
squeue --noheader --jobs="${{job%%;*}}" --format={}; scancel "${{job%%;*}}"); exit"""


def has_filter() -> bool:
    plugins = r"(?m)^(?:JobSubmit|CliFilter)Plugins += (?!\(null\))\S"
    return bool(re.search(plugins, output_of("scontrol", "show", "config")))


def _printed(script: str) -> tuple[str, str]:
    time.sleep(PAUSE)
    with suppress(subprocess.TimeoutExpired):
        done = run_program(["bash", "-c", script], 3 * TIME_LIMIT, env=neutral_variables(), shielded=True)
        return done.stdout, done.stderr
    return "", ""


def _longest(pool: Pool, partition: Partition) -> int:
    """Return the most minutes that an ordinary user's job may ask for in this partition."""
    limits = [partition.limits_with(qos) for qos in pool.possible_qos(partition)] or [partition.limits]
    minutes = max(each.get(Limit("max_time"), UNLIMITED) for each in limits)
    return int(minutes) if minutes < UNLIMITED else _WEEK


@dataclass(frozen=True)
class FilterChoices:
    """Varies a request that the filter accepts in one partition."""

    pool: Pool
    partition: Partition
    request: Options

    def _arguments(self, change: Change) -> str:
        return shlex.join(as_arguments(changed(self.request, change)))

    def _partition_of(self, change: Change) -> str | None:
        found = _PARTITION.search(_printed(f"sbatch --test-only {self._arguments(change)} --wrap=true")[1])
        return found[1] if found else None

    def _field_of_held_job(self, field: str, change: Change) -> str:
        """Return one of squeue's fields for such a job, or nothing if it is refused."""
        arguments = self._arguments({"job-name": "pooldocs-probe", **change})
        return _printed(_HELD_JOB.format(arguments, field))[0].strip().lower()

    def _qos_of(self, change: Change) -> str:
        return self._field_of_held_job("%q", change)

    def needless_account(self) -> str | None:
        """Return the account that the request names, if a job without one gets it too."""
        named = self.request.get("account")
        return named if named and self._field_of_held_job("%a", {"account": None}) == named.lower() else None

    @property
    def _lengths(self) -> list[Change]:
        return [{}, {"time": str(_longest(self.pool, self.partition))}]

    def is_chosen(self) -> bool:
        """Tell whether a job that fits this partition and names none gets another than the default."""
        default = self.pool.default_partition
        given = (self._partition_of({**length, "partition": None}) for length in self._lengths)
        return bool(default) and any(name not in (None, str(default)) for name in given)

    def _is_moved(self, change: Change) -> bool:
        return self._partition_of(change) not in (None, self.partition.name)

    def rules(self) -> Iterator[HiddenRule]:
        pool, partition = self.pool, self.partition
        staying = [length for length in self._lengths if not self._is_moved(length)]
        misfits: list[Change] = [{"time": str(_longest(pool, partition) + 1)}]
        misfits += [] if self.request.keys() & GPU_SPELLINGS else [{"gres": "gpu:1"}]
        moves = staying != self._lengths or any(map(self._is_moved, misfits))
        path, chosen = ("partitions", partition.name), ["partition"] * moves
        tried = staying if len(pool.qos) > 1 and not partition.forced_qos else []
        given = {self._qos_of({**length, "qos": None}) for length in tried} & {*pool.qos.by_name}
        if len(given) > 1:
            chosen.append("qos")
        elif given and (qos := given.pop()):
            other = next((each.name for each in pool.qos if each.members and each.name != qos), None)
            if other and self._qos_of({"qos": other}) == qos:
                yield HiddenRule((*path, "forced_qos"), qos, f"the submit filter gives every job the QOS {qos}")
            elif qos != str(pool.default_qos_in(partition)):
                yield HiddenRule((*path, "default_qos"), qos, f"a job that names no QOS gets {qos}")
        if new := [name for name in chosen if name not in partition.filter_chooses]:
            text = "may move a job to another partition" if "partition" in new else "chooses a job's QOS"
            yield HiddenRule((*path, "filter_chooses"), [*partition.filter_chooses, *new], f"the submit filter {text}")
