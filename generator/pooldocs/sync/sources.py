"""Gets an observation from the live pool, or from saved output that is recognised by its content."""

import re
import shutil
import tempfile
from pathlib import Path
from typing import BinaryIO

from pooldocs.base.codes import Code
from pooldocs.base.files import MIB, read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.languages.host_lists import MAX_HOSTS
from pooldocs.pool.inventory.schema import MAX_CARDS
from pooldocs.schedulers import SCHEDULERS, host_reader
from pooldocs.schedulers.observation import QUERY_GPUS, Observation
from pooldocs.sync import nvidia_smi
from pooldocs.sync.modules import saved as saved_modules
from pooldocs.sync.modules.saved import SPIDER_TITLE, ModulesSeen

MAX_OUTPUT = 256 * MIB
MAX_HOST_OUTPUT = 4 * MIB  # the limit for nvidia-smi's output
MAX_MODULE_OUTPUT = 16 * MIB

_EDGE = 20_000  # characters at either end in which prompts and error messages are looked for
_COLOUR = re.compile(r"\x1b\[[\d;?]*+[A-Za-z]")
_PROMPT = re.compile(
    r"^[ \t]*+(?:```\w*|(?:\([\w.-]++\) )?(?:\[[^\]\n=]{1,200}\]|PS [^>\n]{1,200}"
    r"|[\w.@:~/\\-]{0,200}+(?: [\w.~/-]++)? ?)"
    r"(?:[$#%>]|\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT})(?: (.*))?)$",
    re.MULTILINE,
)
_FAILURE = re.compile(
    r"^[ \t]*+(?:error\b(?! *=)|failed to |unable to |no devices were found|nvidia-smi has failed|field \".*not a valid"
    r"|condor_gpu_discovery_error|slurm_load_\w+|s\w+: (?:error|fatal)|ssh: |permission denied|no nodes in the system"
    r"|node \S+ not found|cedar:|secman:"
    r"|[^=\"<\n]{0,200}(?:command not found|: not found|no such file or directory)).*",
    re.MULTILINE | re.IGNORECASE,
)
_NEAR_MISSES = (
    (r"\| NVIDIA-SMI ", "nvidia-smi's table, which cuts names short", QUERY_GPUS),
    (r"=NVSMI LOG=", "nvidia-smi's report as plain text", "nvidia-smi -q -x"),
    (r"(?m)^ *(Name|Machine) +(OpSys|Platform|User)\b", "a table from condor_status", "condor_status -long"),
    (r"<classads>", "HTCondor's XML", "condor_status -long"),
    (r"(?m)^ *PARTITION +[A-Z]{4}", "a table from sinfo without its column NODELIST", "scontrol show nodes"),
    (
        r"(?m)^(?=.*(?:PARTIT|NODELI))[A-Z_ |:()/]+$",
        "a table from sinfo with cut or too few columns",
        "scontrol show nodes",
    ),
    (r"(?m)^(?=.*,).{0,200}(NVIDIA|GeForce|Tesla|Quadro|GPU-[0-9a-f]{8})", "CSV without its header", QUERY_GPUS),
)
_ACCEPTED = (
    "Give sync the output of `condor_status -long`, `condor_gpu_discovery -properties`, `scontrol show nodes`,\n"
    f"`module -t spider` or `{QUERY_GPUS}`."
)


def installed_schedulers() -> list[str]:
    return [name for name, scheduler in SCHEDULERS.items() if shutil.which(scheduler.PROGRAM)]


def usual_scheduler() -> str:
    """Return the first scheduler that is installed, for a site that has no inventory yet."""
    return [*installed_schedulers(), *SCHEDULERS][0]


def ask_pool(scheduler: str, seconds: float) -> Observation:
    return _within_limits(host_reader(scheduler).ask(seconds))


def read_file(path: Path, shown_as: str) -> Observation | ModulesSeen:
    return read_output(read_text(path, shown_as, MAX_OUTPUT), shown_as)


def read_stream(stream: BinaryIO) -> Observation | ModulesSeen:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "output")
        copy.write_bytes(stream.read(MAX_OUTPUT + 4))  # past the limit, with or without a BOM
        return read_file(copy, "standard input")


def _without_prompts(text: str) -> tuple[str, str]:
    """Return the text with blank lines in place of its prompts, and the commands that were typed at them."""
    head_end = text.find("\n", _EDGE) + 1 or len(text)
    tail_start = max(head_end, text.rfind("\n", 0, max(len(text) - _EDGE, 0)) + 1)
    commands: list[str] = []

    def blank(prompt: re.Match[str]) -> str:
        commands.append(prompt[1] or "")
        return ""

    head, tail = _PROMPT.sub(blank, text[:head_end]), _PROMPT.sub(blank, text[tail_start:])
    return (head + text[head_end:tail_start] + tail if commands else text), " ".join(commands)


def _refuse_failure(text: str, file: str) -> None:
    """Refuse output with an error message, even among good lines, as when one GPU has fallen off the bus."""
    failure = _FAILURE.search(text, 0, _EDGE) or _FAILURE.search(text, max(len(text) - _EDGE, _EDGE))
    if failure:
        message = f"This holds an error message: {failure[0].strip()[:200]!r}."
        fix = "Fix that, and save the command's output again."
        if "compute_cap" in failure[0]:
            fix = "Driver 470 and older do not know that field. Run the command without `,compute_cap`."
        raise BadInput(Finding(Code.SAVED_ERROR, file, text.count("\n", 0, failure.start()) + 1, message, fix))


def _unrecognised(text: str, file: str) -> BadInput:
    for pattern, what, command in _NEAR_MISSES:
        if found := re.search(pattern, text[:_EDGE]):
            line = text.count("\n", 0, found.start()) + 1
            return BadInput(Finding(Code.WRONG_OUTPUT, file, line, f"This is {what}.", f"Run `{command}` instead."))
    start = text.lstrip()[:60].partition("\n")[0]
    message = f"This is not recognised as output that sync reads, or it is truncated. It starts with {start!r}."
    return BadInput(Finding(Code.WRONG_OUTPUT, file, 1, message, _ACCEPTED))


def _within_limits(observation: Observation) -> Observation:
    crowded = next((host for host in observation.hosts if len(host.cards) > MAX_CARDS), None)
    if crowded or len(observation.hosts) > MAX_HOSTS:
        what = f"{MAX_CARDS} GPUs on {crowded.name or 'one host'}" if crowded else f"{MAX_HOSTS:,} hosts"
        message = f"This has more than the limit of {what}."
        raise BadInput(Finding(Code.LIMIT, observation.source, 1, message, "Check that it is the right output."))
    return observation


def read_output(text: str, file: str) -> Observation | ModulesSeen:
    """Read saved output of any supported form. Raises BadInput with the cause and what to run instead."""
    with_prompts = _COLOUR.sub("", text).replace("\N{NO-BREAK SPACE}", " ")  # an alias of a module looks like a prompt
    text, command = _without_prompts(with_prompts)
    if not text or text.isspace():
        fix = f"{_ACCEPTED}\nTo save the output of a `module` command, add `2>&1`."
        raise BadInput(Finding(Code.NO_HOSTS, file, 1, "This is empty: it holds no output.", fix))
    if SPIDER_TITLE not in text[:_EDGE]:  # there the description of a module may begin like an error
        _refuse_failure(text, file)
    for name in reversed(SCHEDULERS):  # Slurm's output is easier to recognise
        if observation := host_reader(name).read(text, file):
            return _within_limits(observation)
    if len(text) <= MAX_HOST_OUTPUT and (observation := nvidia_smi.read(text, command, file)):
        return _within_limits(observation)
    if len(text) <= MAX_MODULE_OUTPUT and (modules := saved_modules.read(with_prompts, command, file)):
        return modules
    if len(text) > MAX_HOST_OUTPUT:
        message = f"This is no scheduler's output, and over the limit of {MAX_HOST_OUTPUT // MIB} MiB for nvidia-smi's."
        raise BadInput(Finding(Code.LIMIT, file, 1, message, _ACCEPTED))
    raise _unrecognised(text, file)
