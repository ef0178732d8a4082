"""What a job reported about itself, held against the inventory."""

import re

from pooldocs import catalog
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.wording import listed
from pooldocs.records import SIMULATION_NOTICE, Facts
from pooldocs.tutorial import Walk

LABELS = {
    "host": "Execution host",
    "uuid": "GPU UUID",
    "model": "GPU",
    "capability": "Capability",
    "driver": "Driver",
    "torch": "PyTorch",
    "build_cuda": "Build CUDA",
}


def facts_in(output: str) -> Facts:
    """From the first line of each form `LABEL: value`."""
    found = {name: re.search(rf"^{label}: *(\S.*?)\s*$", output, re.MULTILINE) for name, label in LABELS.items()}
    return Facts(**{name: line[1] for name, line in found.items() if line and line[1] != "unknown"})


def is_simulated(output: str) -> bool:
    return SIMULATION_NOTICE in output


def wrong_model(walk: Walk, facts: Facts) -> Finding | None:
    if walk.model and facts.model and catalog.model_key(facts.model) != catalog.model_key(walk.model.name):
        message = f"The walk for {walk.model.name} ran on {facts.model}."
        return Finding(Code.WRONG_EVIDENCE, walk.page, 1, message, "Have its job ask for the card with `{{ fence }}`.")
    return None


def _is_pinned(pin: catalog.Build, version: str, cuda: str | None) -> bool:
    try:
        return pin.pins(catalog.reported_build(version, None if cuda == "None" else cuda))
    except ValueError:  # what the job printed is no version
        return False


def unproven(walk: Walk, facts: Facts) -> Finding | None:
    """On the real pool, a pass for a model needs the job's own word for the model, the build and the driver."""
    pool, env = walk.pool, walk.env
    needed = ("host", "model", "driver", *(["torch"] if env else [])) if walk.model else ()
    if missing := [f"`{LABELS[name]}: ...`" for name in needed if getattr(facts, name) is None]:
        message = f"The walk for {walk.name} proves nothing about that card: no step printed {listed(missing, 'or')}."
        return Finding(Code.NO_EVIDENCE, walk.page, 1, message, "Print these lines in the job, as check_gpu.py does.")
    if env and facts.torch and not _is_pinned(env.build, facts.torch, facts.build_cuda):
        message = f"The job found torch {facts.torch} at {env.python}, and the pin is {env.build}."
        fix = "Someone has changed the environment. Install the pin again, or move it with `pooldocs sync --write`."
        return Finding(Code.WRONG_EVIDENCE, pool.file, env.line, message, fix)
    if not (facts.driver and facts.host):
        return None
    if (host := pool.find_host(facts.host)) is None:
        message = f"The job ran on {facts.host}, which is not in the inventory."
    elif not f"{facts.driver}.".startswith(f"{host.driver}."):
        message = f"The job found driver {facts.driver} on {host.name}, and the inventory has {host.driver or 'none'}."
    else:
        return None
    return Finding(
        Code.WRONG_EVIDENCE, pool.file, host.line if host else pool.lines[""], message, "Run `pooldocs sync`."
    )
