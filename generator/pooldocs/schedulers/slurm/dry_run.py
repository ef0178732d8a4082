"""Asks the real Slurm whether it would accept a job, with `--test-only`. Nothing is submitted."""

import os
from collections.abc import Sequence

from pooldocs.base.regex import regex
from pooldocs.schedulers.dry_runs import TIME_LIMIT, Answer, answer_of
from pooldocs.schedulers.slurm.refusals import NOT_NOW, OUT_OF_REACH

Options = dict[str, str]
"""Options by their long names. A switch has an empty value."""

# A dry run also says this of nodes that are down. Where no node has the GPU type or size, the inventory's rules tell.
_NO_NODE_NOW = "Requested node configuration is not available"
_PREFIX = regex(r"^(?:s(?:batch|run): )?(?:error: |fatal: |allocation failure: )?")
_SAYS_NOTHING = regex(r'Unspecified error|Try "s(?:batch|run) --help".*')
# Variables that act as options, or that tell of the job in which pooldocs itself runs.
_CHANGES_THE_REQUEST = regex(r"SBATCH_|SRUN_|SALLOC_|SLURM_(?!CONF$|CONF_SERVER$|JWT$)")


def _message(output: str) -> str:
    lines = [_PREFIX.sub("", line.strip()) for line in output.splitlines() if line.strip()]
    return "\n".join(dict.fromkeys([line for line in lines if not _SAYS_NOTHING.fullmatch(line)] or lines))


def as_arguments(options: Options) -> list[str]:
    return [f"--{name}={value}" if value else f"--{name}" for name, value in options.items()]


def neutral_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not _CHANGES_THE_REQUEST.match(name)}


def dry_run(options: Sequence[str], *, interactive: bool = False, timeout: float = TIME_LIMIT) -> Answer:
    """Put these options, such as `--gres=gpu:1`, and no others to `sbatch --test-only`.

    An interactive job is put to `srun --test-only`, since a site's submit filter can tell the two kinds apart."""
    program = "srun" if interactive else "sbatch"
    command = [program, "--test-only", *options, "true" if interactive else "--wrap=true"]
    if (answer := answer_of(command, timeout, variables=neutral_variables())).outcome != "refused":
        return answer
    message = _message(answer.message)
    if OUT_OF_REACH.search(reason := message.rpartition("\n")[2]):
        return Answer("no answer", reason, is_out_of_reach=True)
    return Answer("no answer" if NOT_NOW.search(message) or _NO_NODE_NOW in message else "refused", message)
