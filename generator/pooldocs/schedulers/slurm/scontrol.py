"""The output of `scontrol show nodes` and `show partitions`, and of `sacctmgr -P show qos`. One text may hold all."""

import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.inventory import values
from pooldocs.schedulers.observation import Observation, SeenHost, SeenPartition, optional, truncated
from pooldocs.schedulers.slurm.seen import Spot, merged, only_for, usable_memory, words_in

NODES, PARTITIONS = "scontrol show nodes", "scontrol show partitions"
_START = re.compile(r"^[ \t]*+(?:NodeName=|PartitionName=|Name\|)", re.MULTILINE)
_FIELD = re.compile(r"(?<!\S)(\w++)=(\S*+)")
_FREE_TEXT = re.compile(r"\s(?:Reason|Comment|Extra)=.*")
_ALWAYS = {"CPUTot", "Gres", "RealMemory", "State"}
_LATE = {"BootTime", "CfgTRES", "AllocTRES", "CurrentWatts", "AveWatts", "ExtSensorsTemp"}
_OF_EVERY_PARTITION = {"Default", "MaxTime", "Nodes", "State", "TotalNodes"}
_QOS_LIMITS = ("MaxTRES", "MaxTRESPU", "MaxTRESPA")  # for a job, a user and an account

Fields = dict[str, str]


def _parts(text: str, file: str) -> Iterator[tuple[str, Spot]]:
    starts = [found.start() for found in _START.finditer(text)]
    line = text.count("\n", 0, starts[0]) + 1
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        yield text[start:end].lstrip(), Spot(file, line)
        line += text.count("\n", start, end)


def _fields(part: str) -> Fields:
    """On one line, what an administrator typed may stand before the fields that follow it on several."""
    return dict(reversed(_FIELD.findall(part))) | dict(_FIELD.findall(_FREE_TEXT.sub("", part)))


def _is_configuration(spot: Spot) -> BadInput:
    message, fix = "This is slurm.conf, not what the nodes report.", f"Save the output of `{NODES}` instead."
    return BadInput(Finding(Code.WRONG_OUTPUT, spot.file, spot.line, message, fix))


def _host(fields: Fields, spot: Spot) -> SeenHost:
    features = fields.get("AvailableFeatures", fields.get("Features"))
    return SeenHost(
        spot.label(fields["NodeName"], "a host's name"),
        spot.cards(fields["Gres"]),
        cpus=optional(values.whole_number, fields.get("CPUEfctv", fields["CPUTot"])) or None,
        memory=usable_memory(fields["RealMemory"], fields.get("MemSpecLimit")),
        partitions=spot.partitions(fields.get("Partitions")),
        version=optional(values.dotted_version, fields.get("Version", "").partition("-")[0]),
        arch=optional(values.arch, fields.get("Arch")),
        features=None if features is None else spot.features(features),
        hostname=optional(values.label, fields.get("NodeHostName")),
        keeps_memory="MemSpecLimit" in fields,
    )


def _hosts(nodes: list[tuple[Fields, Spot]]) -> tuple[SeenHost, ...]:
    """The last must have the late fields of the one before."""
    hosts, late = {}, set[str]()
    for fields, spot in nodes:
        if "CPUs" in fields and "CPUTot" not in fields:
            raise _is_configuration(spot)
        expected = _ALWAYS
        if fields is nodes[-1][0]:
            expected = _ALWAYS | late | ({"CfgTRES"} if "Boards" in fields else set())
        if missing := sorted(expected - fields.keys()):
            raise truncated(spot.file, spot.line, f"the node that starts here has no {missing[0]}", NODES)
        host = _host(fields, spot)
        hosts[str(host.name).lower()], late = host, _LATE & fields.keys()
    return tuple(hosts.values())


def _partition(fields: Fields, spot: Spot) -> SeenPartition:
    if "Nodes" in fields and "AllocNodes" not in fields:
        raise _is_configuration(spot)
    if missing := sorted(_OF_EVERY_PARTITION - fields.keys()):
        raise truncated(spot.file, spot.line, f"the partition that starts here has no {missing[0]}", PARTITIONS)
    return SeenPartition(
        spot.label(fields["PartitionName"], "a partition"),
        fields["Default"] == "YES",
        optional(values.slurm_time, fields["MaxTime"]),
        only_for(fields.get("AllowGroups"), fields.get("AllowAccounts")),
        fields.get("RootOnly") == "YES" or fields["State"] == "INACTIVE",
        next(iter(words_in(fields.get("QoS"))), None),
    )


def _qos(table: str, spot: Spot) -> Iterator[tuple[str, int | None]]:
    heading, *rows = (line.strip().split("|") for line in table.splitlines() if "|" in line)
    for row in (dict(zip(heading, cells, strict=False)) for cells in rows):
        limits = " ".join(row.get(column, "") for column in _QOS_LIMITS)
        yield spot.label(row["Name"], "a QOS"), min(map(int, re.findall(r"gres/gpu=(\d{1,6})\b", limits)), default=None)


def read(text: str, file: str) -> Observation | None:
    if not _START.search(text):
        return None
    if (tail := text[-20:].rpartition("\n")[2]) and any(
        name.startswith(tail) for name in ("NodeName", "PartitionName")
    ):
        raise truncated(file, text.count("\n") + 1, "it ends inside a name", NODES)
    parts = list(_parts(text, file))
    nodes = [(_fields(part), spot) for part, spot in parts if part.startswith("NodeName")]
    groups = [(_fields(part), spot) for part, spot in parts if part.startswith("PartitionName")]
    tables = [(part, spot) for part, spot in parts if part.startswith("Name")]
    if not (nodes or groups or re.match(r"Name\|(?:.*\|)?(?:Priority|MaxTRES)", tables[0][0])):
        return None
    hosts = _hosts(nodes)
    partitions = tuple(_partition(fields, spot) for fields, spot in groups)
    members = (
        SeenHost(name, partial=True, partitions=(partition.name,))
        for partition, (fields, spot) in zip(partitions, groups, strict=True)
        for name in spot.nodes(fields["Nodes"])
    )
    return Observation(
        file,
        hosts or merged(members),
        "slurm",
        whole_pool=True,
        has_gres=True,
        partitions=partitions,
        some_partitions=not nodes,
        qos=dict(_qos(*tables[0])) if tables else None,
    )
