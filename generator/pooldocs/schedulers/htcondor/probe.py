"""Implements the `Prober` protocol for HTCondor."""

from collections.abc import Callable, Sequence

from pooldocs.languages.classad import quoted
from pooldocs.pool.inventory import Host, Pool
from pooldocs.schedulers.htcondor.queue import submit_and_wait
from pooldocs.schedulers.htcondor.site_lines import job_lines
from pooldocs.schedulers.probing import HiddenRules, ProbeJob

_MOST_HOSTS = 100  # one job names at most this many hosts


def hidden_rules(pool: Pool, say: Callable[[str], None]) -> HiddenRules:
    """Return no rules. A dry run of condor_submit does not reach the schedd, which holds the site's requirements."""
    return HiddenRules()


def job(script: str, pool: Pool, hosts: Sequence[Host], gpu_type: str | None, seconds: int) -> ProbeJob:
    have_domains = all("." in host.name for host in hosts)
    names = ", ".join(quoted((host.name if have_domains else host.short_name).lower()) for host in hosts[:_MOST_HOSTS])
    machine = "Machine" if have_domains else 'split(Machine, ".")[0]'
    lines = [
        # Unless the requirements name Arch, condor_submit adds that of the access point.
        f"requirements = member(toLower({machine}), {{{names}}}) && Arch isnt undefined",
        "request_gpus = 1",
        f"periodic_remove = time() - QDate > {seconds + 60}",
        *job_lines(pool, None).splitlines(),
    ]
    return ProbeJob("\n".join(lines), (submit_and_wait(script, lines),))


def is_queue_full(refusal: str) -> bool:
    return "MAX_JOBS_" in refusal
