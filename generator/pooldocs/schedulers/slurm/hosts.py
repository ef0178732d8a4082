"""Slurm's nodes and partitions, as a `HostReader`. Of a card, Slurm knows only a type label."""

import subprocess
from contextlib import suppress

from pooldocs.base.findings import NoAnswer
from pooldocs.schedulers.observation import Observation
from pooldocs.schedulers.slurm import as_json, scontrol, sinfo

_INSTEAD = f"Or save the output of `{scontrol.NODES}` on the cluster, and give sync that file."
_BESIDE_THE_NODES = ("scontrol --all show partitions", "sacctmgr -P show qos format=name,maxtres,maxtrespu,maxtrespa")


def read(text: str, file: str) -> Observation | None:
    return as_json.read(text, file) or scontrol.read(text, file) or sinfo.read(text, file)


def _run(command: str, seconds: float) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command.split(), stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=seconds
    )


def _more(seconds: float) -> str:
    """As far as it can be had. Not every cluster keeps accounts."""
    outputs = []
    for command in _BESIDE_THE_NODES:
        with suppress(OSError, subprocess.TimeoutExpired):
            done = _run(command, seconds)
            if not done.returncode and done.stdout.startswith(("PartitionName=", "Name|")):
                outputs.append(done.stdout)
    return "\n".join(outputs)


def ask(seconds: float) -> Observation:
    try:
        done = _run(scontrol.NODES, seconds)
    except OSError as problem:
        raise NoAnswer(f"Cannot run scontrol: {problem.strerror}.\n  Run sync on the login host. {_INSTEAD}") from None
    except subprocess.TimeoutExpired:
        cause = f"The Slurm controller did not answer within {seconds:g} s."
        raise NoAnswer(f"{cause}\n  Try `scontrol ping`, and raise --timeout if that is slow. {_INSTEAD}") from None
    has_nodes = not done.returncode and "NodeName=" in done.stdout
    observation = scontrol.read(f"{done.stdout}\n{_more(seconds)}", scontrol.NODES) if has_nodes else None
    if observation is None:
        cause = ((done.stderr.strip() or done.stdout.strip()).splitlines() or ["it printed nothing"])[-1].rstrip(".")
        raise NoAnswer(f"`{scontrol.NODES}` lists no node: {cause}.\n  Try `scontrol ping`. {_INSTEAD}")
    return observation
