"""The inventory's hosts as Slurm sees them."""

import re
import shlex
from contextlib import suppress

from pooldocs.inventory import Gpu, Host, Pool
from pooldocs.languages.shell.scanner import Word
from pooldocs.schedulers.slurm.options import Submission, shown

_SOUNDS_CLOSED = re.compile(r"admin|maint|root", re.IGNORECASE)


def offered(host: Host) -> tuple[Gpu, ...]:
    """A node's GPUs either all have a type or none has, so beside typed cards an untyped one is unknown to Slurm."""
    return tuple(card for card in host.cards if card.gres) or host.cards


def partitions(pool: Pool) -> list[str]:
    return list(pool.partitions.by_name)


def ways_to(host: Host, pool: Pool) -> list[str]:
    """The partitions through which members reach it. The default is first, and one that sounds closed is last."""
    names = pool.open_partitions(host)
    return sorted(names, key=lambda name: (not pool.partitions[name].default, bool(_SOUNDS_CLOSED.search(name))))


def job_options(pool: Pool) -> Submission:
    """What the pool's `job_lines` say."""
    submission, line = Submission("sbatch", pool.file, pool.lines["job_lines"]), pool.lines["job_lines"]
    for text in pool.job_lines:
        try:
            rest = submission.read([Word(word, line) for word in shlex.split(text)])
        except ValueError:
            rest = [Word(text, line)]
        if rest:
            submission.refuse(line, f"sbatch cannot read {shown(text)}.", "Write an option, such as `--qos=gpu`.")
    return submission


def job_words(pool: Pool) -> list[str]:
    """The same, for the shell."""
    with suppress(ValueError):  # which the inventory's own check reports
        return [shlex.join(shlex.split(line)) for line in pool.job_lines]
    return []


def needs_account(pool: Pool) -> bool:
    """Whether each member must name their own."""
    return pool.account == "required" and "account" not in job_options(pool).options
