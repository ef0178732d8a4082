"""What `scontrol --json` and `sinfo --json` print. Their keys have moved from release to release."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.inventory import values
from pooldocs.schedulers.observation import Observation, SeenHost, SeenPartition, optional, truncated
from pooldocs.schedulers.slurm.seen import Spot, merged, only_for, usable_memory, words_in

_COMMAND = "scontrol --json show nodes"
_START = re.compile(r'^[ \t]*+(\{)\s*+"(?:meta|nodes|partitions|sinfo|errors|warnings|last_update)"\s*+:', re.MULTILINE)


def _unwrapped(number: dict[str, Any]) -> Any:
    if number.get("infinite"):
        return -1
    return number["number"] if number.get("set") else None


def _at(data: Any, *paths: str) -> Any:
    """The value at the first of these dotted paths that has one. A number may be wrapped."""
    for path in paths:
        value = data
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, dict) and "number" in value:
            value = _unwrapped(value)
        if value is not None and not isinstance(value, dict):
            return value
    return None


def _host(node: Any, spot: Spot) -> SeenHost:
    features, kept = _at(node, "features"), _at(node, "specialized_memory")
    partitions = _at(node, "partitions")
    return SeenHost(
        spot.label(node["name"], "a host's name"),
        spot.cards(str(_at(node, "gres") or "")),
        partial="gres" not in node,
        cpus=optional(values.whole_number, _at(node, "effective_cpus", "cpus")) or None,
        memory=usable_memory(_at(node, "real_memory"), kept),
        partitions=None if partitions is None else spot.partitions(partitions),
        version=optional(values.dotted_version, str(_at(node, "version", "slurmd_version")).partition("-")[0]),
        arch=optional(values.arch, _at(node, "architecture")),
        features=None if features is None else spot.features(features),
        hostname=optional(values.label, _at(node, "hostname")),
        keeps_memory=bool(kept),
        is_rough="effective_cpus" not in node,
    )


def _partition(entry: Any, spot: Spot) -> SeenPartition:
    flags = _at(entry, "flags")
    marks = {word.lower() for word in words_in(flags) + words_in(_at(entry, "partition.state", "state"))}
    return SeenPartition(
        spot.label(entry["name"], "a partition"),
        None if flags is None else "default" in marks,
        optional(values.slurm_time, _at(entry, "maximums.time", "max_time_limit")),
        only_for(_at(entry, "groups.allowed", "allowed_groups"), _at(entry, "accounts.allowed", "allowed_accounts")),
        bool(marks & {"root_only", "inactive"}),
        _at(entry, "qos.assigned", "qos") or None,
    )


def _members(entry: Any, spot: Spot) -> Iterator[SeenHost]:
    for name in spot.nodes(str(_at(entry, "nodes.configured", "nodes") or "")):
        yield SeenHost(name, partial=True, partitions=spot.partitions(entry["name"]))


def _hosts_of_row(row: Any, spot: Spot) -> Iterator[SeenHost]:
    """Of sinfo."""

    def alike(key: str) -> object:
        least = _at(row, f"{key}.minimum")
        return least if least == _at(row, f"{key}.maximum") else None

    for name in row["nodes"]["nodes"]:
        yield SeenHost(
            spot.label(name, "a host's name"),
            spot.cards(row["gres"]["total"]),
            cpus=optional(values.whole_number, alike("cpus")),
            memory=optional(values.memory, alike("memory")),
            partitions=spot.partitions(row["partition"]["name"]),
            features=spot.features(_at(row, "features.total")),
            is_rough=True,
        )


def _observation(data: Any, spot: Spot) -> Observation:
    rows, nodes = data.get("sinfo", []), data.get("nodes", [])
    entries = [*data.get("partitions", []), *(row["partition"] for row in rows)]
    hosts = [_host(node, spot) for node in nodes] or [host for row in rows for host in _hosts_of_row(row, spot)]
    partitions = {partition.name: partition for partition in (_partition(entry, spot) for entry in entries)}
    return Observation(
        spot.file,
        merged(hosts or (host for entry in entries for host in _members(entry, spot))),
        "slurm",
        whole_pool=True,
        has_gres=True,
        partitions=tuple(partitions.values()),
        some_partitions=not nodes,
    )


def read(text: str, file: str) -> Observation | None:
    if not (found := _START.search(text, 0, 20_000)):
        return None
    spot = Spot(file, text.count("\n", 0, found.start()) + 1)
    try:
        data, _ = json.JSONDecoder().raw_decode(text, found.start(1))
    except (ValueError, RecursionError) as problem:
        raise truncated(file, getattr(problem, "lineno", 1), "it is not whole JSON", _COMMAND) from None
    if errors := data.get("errors"):
        message = f"This holds an error message: {str(errors)[:200]}."
        raise BadInput(Finding(Code.SAVED_ERROR, file, spot.line, message, "Mend that, and save the output again."))
    try:
        observation = _observation(data, spot)
    except (KeyError, TypeError, AttributeError) as problem:
        message = f"This is Slurm's JSON, in a form that sync does not know ({problem!r})."
        raise BadInput(
            Finding(Code.BAD_OUTPUT, file, spot.line, message, "Run `scontrol show nodes` instead.")
        ) from None
    if not (observation.hosts or observation.partitions):
        raise BadInput(Finding(Code.NO_HOSTS, file, spot.line, "This lists no node.", f"Run `{_COMMAND}`."))
    return observation
