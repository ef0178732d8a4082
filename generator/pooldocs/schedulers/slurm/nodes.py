"""The inventory's hosts and job lines as Slurm sees them."""

import shlex
from collections.abc import Iterable

from pooldocs.languages.shell.scanner import Word
from pooldocs.pool.inventory import Gpu, Host, Partition, Pool
from pooldocs.schedulers.slurm.options import Submission, shown


def find_node(pool: Pool, name: str) -> Host | None:
    """Return the host that Slurm knows by this name. The inventory may have added a domain to it."""
    host = pool.find_host(name)
    return host if host and name in (host.name, host.short_name) else None


def offered(host: Host) -> tuple[Gpu, ...]:
    """Return the GPUs that Slurm knows. Beside GPUs with a type, it cannot have one without."""
    return tuple(gpu for gpu in host.cards if gpu.gres) or host.cards


def count_of(host: Host, gres_type: str | None) -> int:
    """Return how many GPUs the node offers to a request for this type, or for any type."""
    return sum(gres_type in (None, gpu.gres) for gpu in offered(host))


def known_features(pool: Pool) -> list[str]:
    return list(dict.fromkeys(name for alike in pool.identical_hosts for name in alike[0].features))


def read_job_lines(lines: Iterable[str], file: str = "", line: int = 1) -> Submission:
    submission = Submission("sbatch", file, line)
    for text in lines:
        try:
            rest = submission.read([Word(word, line) for word in shlex.split(text)])
        except ValueError:
            rest = [Word(text, line)]
        if rest:
            fix = "Write an option, such as `--qos=gpu`."
            submission.refuse(line, "stray-text", text, f"sbatch cannot read {shown(text)}.", fix)
    return submission


def job_options(pool: Pool) -> Submission:
    """Return what the pool's `job_lines` say."""
    return read_job_lines(pool.job_lines, pool.file, pool.lines["job_lines"])


def all_job_options(pool: Pool) -> list[Submission]:
    """Return what the `job_lines` of the pool, of each partition and of each QOS say."""
    places = {f"partitions.{each}": each.job_lines for each in pool.partitions if each.job_lines}
    places |= {f"qos.{each}": each.job_lines for each in pool.qos if each.job_lines}
    return [job_options(pool), *(read_job_lines(lines, pool.file, pool.lines[key]) for key, lines in places.items())]


def stated_values(pool: Pool, option: str) -> list[str]:
    """Return each value that any `job_lines` of the inventory give to this option."""
    return [given.options[option].text for given in all_job_options(pool) if option in given.options]


def needs_account(pool: Pool) -> bool:
    """Return whether each user must name their own account."""
    owners: list[Pool | Partition] = [pool, *pool.partitions]
    is_required = pool.account == "required" or any("account" in each.required_options for each in owners)
    return is_required and "account" not in job_options(pool).options


def forbidden_by(pool: Pool, options: Iterable[str]) -> str:
    """Return why the site takes no job with these options, as part of a sentence. It is empty if it does."""
    stated = job_options(pool).options
    for name in options:
        if name in pool.refused_options:
            reason = pool.refused_options[name].rstrip(".")
            return f"the cluster refuses a job with `--{name}`" + (f" ({reason})" if reason else "")
        if name == "array" and pool.max_array_size == 0:
            return "the cluster has job arrays switched off"
        if f"no-{name}" in stated:
            return f"every job on the cluster must have `--no-{name}`"
    return ""
