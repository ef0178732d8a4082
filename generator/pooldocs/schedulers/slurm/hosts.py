"""Slurm's nodes, as a `HostReader`. Of a card, Slurm knows only a type label."""

import re
import subprocess

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding, NoAnswer
from pooldocs.inventory import values
from pooldocs.inventory.schema import MAX_CARDS
from pooldocs.schedulers.observation import Observation, SeenCard, SeenHost, optional, required, truncated

_COMMAND = "scontrol show nodes"
_NODE = re.compile(r"^[ \t]*+NodeName=", re.MULTILINE)
_FIELD = re.compile(r"(?<!\S)(\w++)=(\S*+)")
_FREE_TEXT = re.compile(r"\s(?:Reason|Comment|Extra)=.*")
_ALWAYS = {"CPUTot", "Gres", "RealMemory", "State"}
_LATE = {"BootTime", "CfgTRES", "AllocTRES", "CurrentWatts", "AveWatts", "ExtSensorsTemp"}
_INSTEAD = f"Or save the output of `{_COMMAND}` on the cluster, and give sync that file."


def _cards(gres: str, file: str, line: int) -> tuple[SeenCard, ...]:
    """From `gpu:a100:2(S:2,7),shard:a100:8`, `gpu:4` or `(null)`."""
    cards: list[SeenCard] = []
    for resource in re.sub(r"\([^()]*+\)", "", gres).split(","):
        kind, *rest = (part for part in resource.split(":") if part != "no_consume") if resource else [""]
        if kind != "gpu":
            continue
        count = required(values.whole_number, rest.pop(), "a count", file, line) if _ends_in_count(rest) else 1
        label = required(values.label, rest[0], "a type label", file, line) if rest else None
        card = SeenCard(gres=label, instance=bool(label and re.search(r"\dg\.\d+gb", label)))
        cards += [card] * min(count, MAX_CARDS + 1 - len(cards))  # enough to be refused
    return tuple(cards)


def _ends_in_count(parts: list[str]) -> bool:
    return len(parts) > 1 or (len(parts) == 1 and parts[0].isdigit())


def _host(fields: dict[str, str], file: str, line: int) -> SeenHost:
    partitions = filter(None, fields.get("Partitions", "").replace("(null)", "").split(","))
    return SeenHost(
        required(values.label, fields["NodeName"], "a host's name", file, line),
        _cards(fields["Gres"], file, line),
        cpus=optional(values.whole_number, fields["CPUTot"]) or None,
        memory=optional(values.memory, fields["RealMemory"]),  # 1 where slurm.conf gives none
        partitions=tuple(required(values.label, name, "a partition", file, line) for name in partitions),
        version=optional(values.dotted_version, fields.get("Version", "").partition("-")[0]),
    )


def read(text: str, file: str) -> Observation | None:
    starts = [found.start() for found in _NODE.finditer(text)]
    if not starts:
        return None
    if (tail := text[-20:].rpartition("\n")[2]) and "NodeName".startswith(tail):
        raise truncated(file, text.count("\n") + 1, "it ends inside a name", _COMMAND)
    hosts, line, late = {}, text.count("\n", 0, starts[0]) + 1, set[str]()
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        node = text[start:end]
        # On one line, what an administrator typed may stand before the fields that follow it on several.
        fields = dict(reversed(_FIELD.findall(node))) | dict(_FIELD.findall(_FREE_TEXT.sub("", node)))
        if "CPUs" in fields and "CPUTot" not in fields:
            fix = f"Save the output of `{_COMMAND}` instead."
            raise BadInput(
                Finding(Code.WRONG_OUTPUT, file, line, "This is slurm.conf, not what the nodes report.", fix)
            )
        last = end == len(text)
        expected = _ALWAYS | (late | ({"CfgTRES"} if "Boards" in fields else set()) if last else set())
        if missing := sorted(expected - fields.keys()):
            raise truncated(file, line, f"the node that starts here has no {missing[0]}", _COMMAND)
        host = _host(fields, file, line)
        hosts[str(host.name).lower()], late, line = host, _LATE & fields.keys(), line + node.count("\n")
    return Observation(file, tuple(hosts.values()), "slurm", whole_pool=True, has_gres=True)


def ask(seconds: float) -> Observation:
    try:
        done = subprocess.run(
            _COMMAND.split(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
        )
    except OSError as problem:
        raise NoAnswer(f"Cannot run scontrol: {problem.strerror}.\n  Run sync on the login host. {_INSTEAD}") from None
    except subprocess.TimeoutExpired:
        cause = f"The Slurm controller did not answer within {seconds:g} s."
        raise NoAnswer(f"{cause}\n  Try `scontrol ping`, and raise --timeout if that is slow. {_INSTEAD}") from None
    observation = None if done.returncode else read(done.stdout, _COMMAND)
    if observation is None:
        cause = ((done.stderr.strip() or done.stdout.strip()).splitlines() or ["it printed nothing"])[-1].rstrip(".")
        raise NoAnswer(f"`{_COMMAND}` lists no node: {cause}.\n  Try `scontrol ping`. {_INSTEAD}")
    return observation
