"""Reads the output of `scontrol show nodes`, `show partitions` and `show config`. One text may hold all three."""

import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.pool.inventory import values
from pooldocs.schedulers.observation import SeenHost, optional, required, truncated
from pooldocs.schedulers.slurm.output_values import OutputLine, merged, usable_memory
from pooldocs.schedulers.slurm.settings import Fields, Listing

NODES, PARTITIONS, CONFIG = (f"scontrol --all show {what}" for what in ("nodes", "partitions", "config"))
START = regex(r"^[ \t]*+(?:NodeName|PartitionName)=", re.MULTILINE)
_SETTING = regex(r"^[ \t]*+(\w++) ++= ?(.*)", re.MULTILINE)
_ONLY_IN_CONFIG = ("AccountingStorageEnforce ", "EnforcePartLimits ", "JobSubmitPlugins ", "MaxArraySize ")
_FIELD = regex(r"(?<!\S)(\w++)=(\S*+)")
_FREE_TEXT = regex(r"\s(?:Reason|Comment|Extra)=.*")
_NODE_FIELDS = {"CPUTot", "Gres", "RealMemory", "State"}
_LAST_NODE_FIELDS = {"BootTime", "CfgTRES", "AllocTRES", "CurrentWatts", "AveWatts", "ExtSensorsTemp"}
_PARTITION_FIELDS = {"Default", "MaxTime", "Nodes", "State", "TotalNodes"}


def _parts(text: str, file: str) -> Iterator[tuple[str, OutputLine]]:
    starts = [found.start() for found in START.finditer(text)]
    line = text.count("\n", 0, starts[0]) + 1
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        yield text[start:end].lstrip(), OutputLine(file, line)
        line += text.count("\n", start, end)


def _fields(part: str) -> Fields:
    """Return the `Name=value` fields. Real fields win over those that seem to be in a text such as `Reason`."""
    return dict(reversed(_FIELD.findall(part))) | dict(_FIELD.findall(_FREE_TEXT.sub("", part)))


def _is_configuration(place: OutputLine) -> BadInput:
    message, fix = "This is slurm.conf, not what the nodes report.", f"Save the output of `{NODES}` instead."
    return BadInput(Finding(Code.WRONG_OUTPUT, place.file, place.line, message, fix))


def _host(fields: Fields, place: OutputLine) -> SeenHost:
    features = fields.get("AvailableFeatures", fields.get("Features"))
    return SeenHost(
        place.label(fields["NodeName"], "a host's name"),
        place.gpus(fields["Gres"]),
        cpus=optional(values.whole_number, fields.get("CPUEfctv", fields["CPUTot"])) or None,
        memory=usable_memory(fields["RealMemory"], fields.get("MemSpecLimit")),
        partitions=place.partitions(fields.get("Partitions")),
        version=optional(values.dotted_version, fields.get("Version", "").partition("-")[0]),
        arch=optional(values.arch, fields.get("Arch")),
        features=None if features is None else place.features(features),
        hostname=optional(values.label, fields.get("NodeHostName")),
        keeps_memory="MemSpecLimit" in fields,
    )


def _hosts(nodes: list[tuple[Fields, OutputLine]]) -> tuple[SeenHost, ...]:
    """Return the hosts. If the last node lacks fields that the one before it ends with, the output is truncated."""
    hosts, late = {}, set[str]()
    for fields, place in nodes:
        if "CPUs" in fields and "CPUTot" not in fields:
            raise _is_configuration(place)
        expected = _NODE_FIELDS
        if fields is nodes[-1][0]:
            expected = _NODE_FIELDS | late | ({"CfgTRES"} if "Boards" in fields else set())
        if missing := sorted(expected - fields.keys()):
            raise truncated(place.file, place.line, f"the node that starts here has no {missing[0]}", NODES)
        host = _host(fields, place)
        hosts[str(host.name).lower()], late = host, _LAST_NODE_FIELDS & fields.keys()
    return tuple(hosts.values())


def _partition(fields: Fields, place: OutputLine) -> str:
    """Return the partition's name, if its fields are whole."""
    if "Nodes" in fields and "AllocNodes" not in fields:
        raise _is_configuration(place)
    if missing := sorted(_PARTITION_FIELDS - fields.keys()):
        raise truncated(place.file, place.line, f"the partition that starts here has no {missing[0]}", PARTITIONS)
    required(values.slurm_time, fields["MaxTime"], "a time limit", place.file, place.line)
    return place.label(fields["PartitionName"], "a partition")


def read_config(text: str) -> tuple[Fields, str]:
    """Return the cluster's settings, and the text with empty lines in their place."""
    if not any(name in text for name in _ONLY_IN_CONFIG):
        return {}, text
    return {name: value.strip() for name, value in reversed(_SETTING.findall(text))}, _SETTING.sub("", text)


def read(text: str, file: str) -> Listing | None:
    if not START.search(text):
        return None
    if (tail := text[-20:].rpartition("\n")[2]) and any(
        name.startswith(tail) for name in ("NodeName", "PartitionName")
    ):
        raise truncated(file, text.count("\n") + 1, "it ends inside a name", NODES)
    parts = list(_parts(text, file))
    hosts = _hosts([(_fields(part), place) for part, place in parts if part.startswith("NodeName")])
    found = [(_fields(part), place) for part, place in parts if part.startswith("PartitionName")]
    partitions = {_partition(fields, place): fields for fields, place in found}
    listed = (
        SeenHost(name, partial=True, partitions=(fields["PartitionName"],))
        for fields, place in found
        for name in place.nodes(fields["Nodes"])
    )
    # scontrol shows either the one partition that it was asked for, or all of them.
    return Listing(hosts or merged(listed), partitions, has_nodes=bool(hosts), has_all_partitions=len(partitions) > 1)
