"""What the probe's jobs and dry runs need to know of the live cluster, and of the user who runs them."""

import getpass
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from pooldocs.pool.inventory import Host, Partition, Pool

_SECONDS = 30


def output_of(*command: str) -> str:
    """Return the command's output, or nothing if it fails. Not every cluster keeps accounts, or shows them."""
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True, errors="replace", timeout=_SECONDS
        )
    return ""


def value_in(options: Sequence[str], name: str) -> str | None:
    """Return the value that these arguments give to a long option."""
    return next((each.partition("=")[2] for each in reversed(options) if each.startswith(f"--{name}=")), None)


@cache
def node_states() -> dict[str, str]:
    """Return the state of each node that the user can see, as sinfo abbreviates it."""
    rows = (line.split() for line in output_of("sinfo", "--all", "--Node", "--noheader", "--format=%N %t").splitlines())
    return {row[0]: row[1] for row in rows if len(row) == 2}


def live_hosts(pool: Pool) -> list[Host]:
    """Return the hosts that Slurm still has, since it refuses a request that names any other."""
    return [host for host in pool.hosts if host.name in node_states() or not node_states()]


@cache
def _accounts() -> list[str]:
    """Return the user's accounts, the default first."""
    user, ask = getpass.getuser(), ("sacctmgr", "--noheader", "--parsable2", "show")
    default = output_of(*ask, "user", user, "format=defaultaccount")
    return list(dict.fromkeys([*default.split(), *output_of(*ask, "assoc", f"user={user}", "format=account").split()]))


def account_for(pool: Pool, partition: str | None) -> str | None:
    """Return an account of the user's that the job's partition admits."""
    return next(filter(pool.partitions.by_name.get(partition or "", Partition("")).admits_account, _accounts()), None)
