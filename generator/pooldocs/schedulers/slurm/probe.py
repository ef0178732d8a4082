"""Implements the `Prober` protocol for Slurm."""

import os
import re
import shlex
from collections.abc import Sequence

from pooldocs.languages.host_lists import compress
from pooldocs.pool.inventory import Host, Pool
from pooldocs.schedulers.probing import CannotProbe, ProbeJob
from pooldocs.schedulers.slurm.gpu_constraints import options_for_host
from pooldocs.schedulers.slurm.live_cluster import account_for, live_hosts, node_states, value_in
from pooldocs.schedulers.slurm.nodes import count_of, needs_account
from pooldocs.schedulers.slurm.queue import outside_a_job
from pooldocs.schedulers.slurm.submit_filter import hidden_rules

__all__ = ["hidden_rules", "is_queue_full", "job"]

_NAME = "pooldocs-probe"
_STATES = ("idle", "mix", "comp", "alloc", "plnd")  # in which a node takes jobs, the most promising first


def _readiness(host: Host) -> int | None:
    """Return a lower number for a node that is more likely to be free, and None for one that takes no job."""
    state = node_states().get(host.name, "idle").rstrip("~#%!-+")  # a node that saves power starts for a job
    return _STATES.index(state) if state in _STATES else None


def _placement(pool: Pool, ready: Sequence[Host], gpu_type: str | None, options: list[str]) -> list[str]:
    """Return options that leave Slurm a choice of nodes. Before 23.02, `--nodelist` asks for all that it names."""
    partition, wanted = value_in(options, "partition"), set(ready)
    reached = (host for host in live_hosts(pool) if not partition or partition in host.partitions)
    others = [host.name for host in reached if host not in wanted and count_of(host, gpu_type)]
    if not others:
        return []
    if "exclude" not in pool.refused_options:
        return [f"--exclude={compress(others)}"]
    return [f"--nodelist={min(ready, key=lambda host: _readiness(host) or 0)}"]


def job(script: str, pool: Pool, hosts: Sequence[Host], gpu_type: str | None, seconds: int) -> ProbeJob:
    """Try srun first, which needs no shared folder for the output. Then try sbatch, since some sites refuse srun."""
    counts = range(1, count_of(hosts[0], gpu_type) + 1)  # a QOS may have a minimum
    ways = (options_for_host(pool, hosts[0], gpu_type, n, interactive) for interactive in (True, False) for n in counts)
    options = next(filter(None, ways), None)
    if options is None:
        raise CannotProbe("the cluster's rules admit no job of yours there")
    ready = [host for host in hosts if _readiness(host) is not None]
    if not ready:
        raise CannotProbe(f"no such node takes jobs now ({hosts[0]} is `{node_states()[hosts[0].name]}`)")
    options = [option for option in options if not option.startswith("--job-name=")]
    options += _placement(pool, ready, gpu_type, options)
    lacks_account = needs_account(pool) and not value_in(options, "account")
    if lacks_account and (account := account_for(pool, value_in(options, "partition"))):
        options.append(f"--account={account}")
    if "job-name" not in pool.refused_options:
        options.append(f"--job-name={_NAME}")
    inherited = sorted(os.environ.keys() - outside_a_job(os.environ).keys())
    plain = ["env", *(f"--unset={name}" for name in inherited)]
    srun = shlex.join([*plain, "srun", f"--immediate={seconds + 60}", *options, "bash", "-c", script])
    wrapped = f'--wrap=bash -c {shlex.quote(script)} >"$SLURM_SUBMIT_DIR/answer"'
    sbatch = f"{shlex.join([*plain, 'sbatch', '--wait', '--output=/dev/null', *options, wrapped])} && cat answer"
    return ProbeJob(shlex.join(["srun", *options]), (srun, sbatch) if pool.shared_home else (srun,))


def is_queue_full(refusal: str) -> bool:
    return bool(re.search("MaxSubmit|GrpSubmit", refusal))
