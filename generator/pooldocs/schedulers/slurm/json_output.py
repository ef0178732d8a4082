"""Reads the output of `scontrol --json` and `sinfo --json`, whose keys have moved from release to release."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.pool.inventory import values
from pooldocs.schedulers.observation import SeenHost, bad_output, optional, truncated
from pooldocs.schedulers.slurm.output_values import OutputLine, merged, usable_memory, words_in
from pooldocs.schedulers.slurm.settings import Fields, Listing

_COMMAND = "scontrol --json show nodes"
_START = regex(
    r'^[ \t]*+(\{)\s*+"(?:meta|nodes|partitions|sinfo|errors|warnings|last_update|qos|associations)"\s*+:', re.MULTILINE
)
_PATHS = {
    "AllowGroups": ("groups.allowed", "allowed_groups"),
    "AllowAccounts": ("accounts.allowed", "allowed_accounts"),
    "DenyAccounts": ("accounts.deny", "denied_accounts"),
    "AllowQos": ("qos.allowed", "allowed_qos"),
    "DenyQos": ("qos.deny", "denied_qos"),
    "QoS": ("qos.assigned", "qos"),
    "AllocNodes": ("nodes.allowed_allocation", "allowed_allocation_nodes"),
    "MaxTime": ("maximums.time", "max_time_limit"),
    "MaxNodes": ("maximums.nodes", "maximum_nodes_per_job"),
    "MinNodes": ("minimums.nodes", "min_nodes_per_job"),
    "MaxCPUsPerNode": ("maximums.cpus_per_node", "maximum_cpus_per_node"),
    "MaxCPUsPerSocket": ("maximums.cpus_per_socket",),
    "MaxMemPerNode": ("maximums.partition_memory_per_node", "maximum_memory_per_node"),
    "MaxMemPerCPU": ("maximums.partition_memory_per_cpu", "maximum_memory_per_cpu"),
}
"""Where each of the fields of `scontrol show partitions` is found."""
_FLAGS = {
    "Default": {"default"},
    "Hidden": {"hidden"},
    "RootOnly": {"root_only"},
    "ReqResv": {"req_resv", "reservation_required"},
}


def _unwrapped(number: dict[str, Any]) -> Any:
    if number.get("infinite"):
        return -1
    return number["number"] if number.get("set") else None


def _at(data: Any, *paths: str) -> Any:
    """Return the value at the first of these dotted paths that has one. A wrapped number is unwrapped."""
    for path in paths:
        value = data
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, dict) and "number" in value:
            value = _unwrapped(value)
        if value is not None and not isinstance(value, dict):
            return value
    return None


def _host(node: Any, place: OutputLine) -> SeenHost:
    features, kept = _at(node, "features"), _at(node, "specialized_memory")
    partitions = _at(node, "partitions")
    return SeenHost(
        place.label(node["name"], "a host's name"),
        place.gpus(str(_at(node, "gres") or "")),
        partial="gres" not in node,
        cpus=optional(values.whole_number, _at(node, "effective_cpus", "cpus")) or None,
        memory=usable_memory(_at(node, "real_memory"), kept),
        partitions=None if partitions is None else place.partitions(partitions),
        version=optional(values.dotted_version, str(_at(node, "version", "slurmd_version")).partition("-")[0]),
        arch=optional(values.arch, _at(node, "architecture")),
        features=None if features is None else place.features(features),
        hostname=optional(values.label, _at(node, "hostname")),
        keeps_memory=bool(kept),
        is_rough="effective_cpus" not in node,
    )


def _partition(entry: Any) -> Fields:
    found = {name: _at(entry, *paths) for name, paths in _PATHS.items()}
    fields = {name: "UNLIMITED" if value == -1 else str(value) for name, value in found.items() if value is not None}
    if fields.get("AllocNodes") == "":
        fields["AllocNodes"] = "ALL"
    if states := words_in(_at(entry, "partition.state", "state")):
        fields["State"] = states[0]
    if (flags := _at(entry, "flags")) is not None:  # several releases print none
        marks = {word.lower() for word in words_in(flags)}
        fields |= {name: "YES" if marks & words else "NO" for name, words in _FLAGS.items()}
    return fields


def _hosts_of_partition(entry: Any, place: OutputLine) -> Iterator[SeenHost]:
    for name in place.nodes(str(_at(entry, "nodes.configured", "nodes") or "")):
        yield SeenHost(name, partial=True, partitions=place.partitions(entry["name"]))


def _hosts_of_row(row: Any, place: OutputLine) -> Iterator[SeenHost]:
    """Yield the hosts in one row of sinfo's JSON."""

    def alike(key: str) -> object:
        least = _at(row, f"{key}.minimum")
        return least if least == _at(row, f"{key}.maximum") else None

    for name in row["nodes"]["nodes"]:
        yield SeenHost(
            place.label(name, "a host's name"),
            place.gpus(row["gres"]["total"]),
            cpus=optional(values.whole_number, alike("cpus")),
            memory=optional(values.memory, alike("memory")),
            partitions=place.partitions(row["partition"]["name"]),
            features=place.features(_at(row, "features.total")),
            is_rough=True,
        )


def _listing(data: Any, place: OutputLine) -> Listing:
    rows, nodes = data.get("sinfo", []), data.get("nodes", [])
    entries = [*data.get("partitions", []), *(row["partition"] for row in rows)]
    hosts = [_host(node, place) for node in nodes] or [host for row in rows for host in _hosts_of_row(row, place)]
    return Listing(
        merged(hosts or (host for entry in entries for host in _hosts_of_partition(entry, place))),
        {place.label(entry["name"], "a partition"): _partition(entry) for entry in entries},
        has_nodes=bool(nodes),
        has_all_partitions=len(data.get("partitions", [])) > 1,
    )


def _document(text: str, start: int, place: OutputLine) -> tuple[dict[str, Any], int]:
    """Return the JSON that starts there, and where it ends."""
    try:
        data, end = json.JSONDecoder().raw_decode(text, start)
    except (ValueError, RecursionError) as problem:
        raise truncated(place.file, getattr(problem, "lineno", 1), "it is not whole JSON", _COMMAND) from None
    if errors := data.get("errors"):
        message, fix = f"This holds an error message: {str(errors)[:200]}.", "Mend that, and save the output again."
        raise BadInput(Finding(Code.SAVED_ERROR, place.file, place.line, message, fix))
    if data.keys() & {"qos", "associations", "users"}:
        message, fix = "This is sacctmgr's JSON.", "Run sacctmgr with -P instead of --json."
        raise BadInput(Finding(Code.WRONG_OUTPUT, place.file, place.line, message, fix))
    return data, end


def read(text: str, file: str) -> tuple[Listing | None, str]:
    """Return what all the JSON in the text lists, and the text with empty lines in its place."""
    data: dict[str, Any] = {}
    place = OutputLine(file, 1)
    while found := _START.search(text):
        place = OutputLine(file, text.count("\n", 0, found.start()) + 1)
        document, end = _document(text, found.start(1), place)
        data |= document
        text = text[: found.start()] + "\n" * text.count("\n", found.start(), end) + text[end:]
    if not data:
        return None, text
    try:
        listing = _listing(data, place)
    except (KeyError, TypeError, AttributeError) as problem:
        message = f"This is Slurm's JSON, in a form that sync does not know ({problem!r})."
        raise bad_output(file, place.line, message, "Run `scontrol show nodes` instead.") from None
    if not (listing.hosts or listing.partitions):
        raise BadInput(Finding(Code.NO_HOSTS, file, place.line, "This lists no node.", f"Run `{_COMMAND}`."))
    return listing, text
