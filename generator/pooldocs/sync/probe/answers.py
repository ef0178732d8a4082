"""Reads the output of describe_host.sh, and finds in it the model of each GPU that the inventory lists."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pooldocs.base.findings import BadInput
from pooldocs.base.wording import printable
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Gpu, values
from pooldocs.schedulers.observation import SeenGpu, SeenHost, optional
from pooldocs.sync import nvidia_smi
from pooldocs.sync.gpu_pairing import same_model, whole_model_key

SCRIPT = Path(__file__).with_name("describe_host.sh")
_HEADING = re.compile(r"^@pooldocs (\w+)\n", re.MULTILINE)
_AMD_GPU = re.compile(r"^ *Name: +gfx\S+ *\n *Marketing Name: +(\S.*?) *$", re.MULTILINE)


@dataclass(frozen=True)
class HostReport:
    host: str
    arch: str | None
    driver: str | None
    gpus: tuple[SeenGpu, ...]  # all that the job saw, with MIG instances in the place of their GPU
    own: SeenGpu | None  # the one that the job was given, if the output tells
    complaint: str  # what nvidia-smi printed, if no GPU was seen

    def _of_its_type(self, card: Gpu) -> list[SeenGpu]:
        """Return the observed GPUs that can have this GPU's type. The type's name counts only if a model fits it."""
        wanted = card.instance and card.instance.profile
        gpus = [gpu for gpu in self.gpus if not card.gres or _profile(gpu) == (wanted or None)] or list(self.gpus)
        models = set(map(catalog.model_key, card.type_facts.models))
        return [gpu for gpu in gpus if whole_model_key(str(gpu.name)) in models] or gpus

    def models_of(self, cards: Sequence[Gpu]) -> dict[Gpu, SeenGpu]:
        """Match a host's GPUs of the probed type with the observed ones. UUIDs are left out."""
        found = {card: gpu for card in cards for gpu in self.gpus if same_model(card, gpu)}
        rest = [card for card in cards if card not in found and not card.is_named]
        if not found and len({card.name for card in cards}) == 1:
            rest = list(cards)  # a name that was taken from the type may be wrong
        if rest:
            possible = [gpu for gpu in self._of_its_type(rest[0]) if gpu not in found.values()]
            if len(possible) == len(rest) and (not rest[0].gres or len(possible) == len(self.gpus)):
                found |= dict(zip(rest, possible, strict=True))
            elif self.own in possible or len({gpu.name for gpu in possible}) == 1:
                found |= dict.fromkeys(rest, self.own if self.own and self.own in possible else possible[0])
        return {card: replace(gpu, uuid=None) for card, gpu in found.items()}


def _profile(gpu: SeenGpu) -> str | None:
    instance = catalog.mig_instance(gpu.name or "")
    return instance.profile if instance else None


def _from_nvidia_smi(text: str) -> SeenHost:
    with suppress(BadInput):
        if observation := nvidia_smi.read(text, "", "the probe"):
            return observation.hosts[0]
    return SeenHost()


def _own(gpus: Sequence[SeenGpu], visible: str) -> SeenGpu | None:
    """Find the job's own GPU. CUDA_VISIBLE_DEVICES holds the start of a UUID, or an index among the whole GPUs."""
    if len(gpus) == 1:
        return gpus[0]
    if visible.isdecimal() and len(visible) < 3 and int(visible) < len(gpus) and not any(map(_profile, gpus)):
        return gpus[int(visible)]
    return next((gpu for gpu in gpus if len(visible) > 4 and (gpu.uuid or "").startswith(visible)), None)


def read_answer(output: str) -> HostReport | None:
    """Read the script's output. Return None unless the script ran to its end."""
    _, *pieces = _HEADING.split(output)
    parts = dict(zip(pieces[::2], pieces[1::2], strict=True))
    if not parts.keys() >= {"host", "arch", "own", "table", "list", "amd", "end"}:
        return None
    table, listing = _from_nvidia_smi(parts["table"]), _from_nvidia_smi(parts["list"])
    by_uuid = {gpu.uuid: gpu for gpu in table.cards if gpu.uuid}
    gpus = [by_uuid.get(gpu.uuid or "", gpu) for gpu in listing.cards] or list(table.cards)
    gpus = gpus or [SeenGpu(optional(values.free_text, name)) for name in _AMD_GPU.findall(parts["amd"])]
    gpus = [gpu for gpu in gpus if gpu.name]
    return HostReport(
        printable(parts["host"].strip()),
        optional(values.arch, parts["arch"].strip()),
        table.driver,
        tuple(gpus),
        _own(gpus, parts["own"].strip()),
        "" if gpus else printable(parts["table"].strip().partition("\n")[0]),
    )
