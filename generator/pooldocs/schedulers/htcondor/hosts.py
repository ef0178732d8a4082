"""Reads HTCondor's workers from the live pool or from saved output. It implements `HostReader`."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pooldocs
from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding, NoAnswer
from pooldocs.base.grouping import grouped
from pooldocs.base.programs import run_program
from pooldocs.pool.inventory import values
from pooldocs.schedulers.htcondor import printed_ads
from pooldocs.schedulers.htcondor.ads import LEGACY
from pooldocs.schedulers.htcondor.devices import attribute_of, host_with, ids_in
from pooldocs.schedulers.htcondor.printed_ads import Ad
from pooldocs.schedulers.observation import Observation, SeenGpu, SeenHost, bad_output, optional, required, truncated

_DISCOVERY = "condor_gpu_discovery -properties"
_INSTEAD = "Or save the output of `condor_status -long` on the pool, and give sync that file."


def _starts_line(pattern: str, text: str) -> re.Match[str] | None:
    """Search the start of the text, which holds the first ad, for a line that begins with the pattern."""
    return re.compile(rf"^[ \t]*+({pattern})", re.MULTILINE | re.IGNORECASE).search(text, 0, 100_000)


def _is(ad: Ad, attribute: str, value: str) -> bool:
    return str(ad.get(attribute)).lower() == value


def _described(ads: Iterable[Ad]) -> list[str]:
    """Return the IDs of the GPUs that have a nested ad, for slots that do not list their GPUs."""
    unlisted = (ad for ad in ads if "assignedgpus" not in ad)
    nested = (value for ad in unlisted for value in ad.values() if isinstance(value, dict))
    return list(dict.fromkeys(str(gpu["id"]) for gpu in nested if gpu.get("id")))


def _start(ads: Iterable[Ad]) -> str | None:
    """Return the expression for the jobs that any of a machine's slots admits, or None if its ads lack that."""
    whole = (ad for ad in ads if not (_is(ad, "slottype", "dynamic") or _is(ad, "backfillslot", "true")))
    texts = filter(None, (optional(values.expression, ad.get("start")) for ad in whole))
    policies = list(dict.fromkeys(text.lower() if text in ("True", "False") else text for text in texts))
    if "true" in policies:
        return ""
    return " || ".join(f"({text})" if len(policies) > 1 else text for text in policies) or None


def _host(slots: tuple[tuple[Ad, int], ...], file: str) -> SeenHost:
    (first, line), by_name = slots[0], {str(ad.get("name", n)): ad for n, (ad, _) in enumerate(slots)}
    fixed: list[str] = []
    dynamic: list[str] = []
    for ad in by_name.values():
        if not _is(ad, "backfillslot", "true"):  # those offer the same GPUs again
            if _is(ad, "slottype", "dynamic") or _is(ad, "dynamicslot", "true"):
                dynamic += ids_in(ad.get("assignedgpus"))
            else:
                fixed += ids_in(ad.get("assignedgpus"))
    total = optional(values.whole_number, first.get("totalgpus"))
    # A partitionable slot lists the GPUs of its dynamic slots too. Where it does not, they make up the total.
    ids = fixed + dynamic if not fixed or len(fixed) + len(dynamic) == total else fixed
    host = host_with(ids or _described(by_name.values()), list(by_name.values()), file, line)
    offered = total or optional(values.whole_number, first.get("gpus"))
    if offered and not host.cards:  # the ads were cut down to a few attributes
        host = replace(host, cards=(SeenGpu(),))
    if total is None:
        has_no_gpu = "machineresources" in first or first.get("detectedgpus") == "0"
        partial = not fixed and (bool(ids_in(first.get("detectedgpus"))) or not has_no_gpu)
    else:
        partial = len(ids) < total
    offline = set(ids_in(first.get("offlinegpus"))) - set(ids)
    kept = tuple(name for name in LEGACY if any(ad.get(name.lower()) is not None for ad in by_name.values()))
    version = re.search(r"\d{1,4}\.\d{1,4}\.\d{1,4}", str(first.get("condorversion")))
    return replace(
        host,
        name=required(values.label, first["machine"], "a host's name", file, line),
        partial=partial or bool(offline),
        sharing=None if partial else host.sharing,
        cpus=optional(values.whole_number, first.get("totalcpus")) or None,
        memory=optional(values.memory, first.get("totalmemory")),
        version=version[0] if version else None,
        arch=optional(values.arch, first.get("arch")),
        cuda_attributes=kept if kept or not partial else None,
        start=_start(by_name.values()),
    )


def _in_order(ad: Ad) -> str:
    """Return a sort key by which `gpu2` comes before `gpu10`."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(12), f"{ad['machine']} {ad.get('name')}".lower())


def _pool(ads: list[tuple[Ad, int]], file: str) -> Observation:
    slots = [(ad, line) for ad, line in ads if ad.get("machine") and ad.get("mytype") in (None, "Machine", "Slot")]
    if not slots:
        message = "This holds no ad of a worker's slot."
        raise BadInput(Finding(Code.NO_HOSTS, file, 1, message, "Save the output of `condor_status -long` instead."))
    slots.sort(key=lambda slot: _in_order(slot[0]))  # the collector's own order changes from query to query
    machines = grouped(slots, lambda slot: str(slot[0]["machine"]).lower())
    return Observation(file, tuple(_host(machine, file) for machine in machines), "htcondor", whole_pool=True)


def _discovered(text: str, file: str) -> Observation:
    ads = printed_ads.from_lines(text, file, _DISCOVERY)
    ad = {name: value for part, _ in ads for name, value in part.items()}
    if len(re.findall(r"(?im)^[ \t]*DetectedGPUs *=", text)) > 1:
        raise bad_output(file, 1, "This holds several outputs.")
    ids, end = ids_in(ad.get("detectedgpus")), text.rstrip().count("\n") + 1
    host = host_with(ids, [ad], file, ads[0][1])
    # GPUs are described one after another, each with its memory. One that has none after one that has was cut off.
    described = any(name.startswith(attribute_of(key).lower()) for key in ids[:64] for name in ad) or len(ad) > 1
    if described and not all(gpu.memory for gpu in host.cards):
        raise truncated(file, end, "it does not describe every GPU that it detects", _DISCOVERY)
    # Run by hand, it lacks the worker's options: one share says nothing about the pool.
    return Observation(file, (replace(host, sharing=host.sharing or None),), "htcondor")


def read(text: str, file: str) -> Observation | None:
    if found := _starts_line(r'\[\s*+\{|\{\s*+"|\[\s*+\]\s*+\Z', text):
        return _pool(printed_ads.slots_from_json(text, found.start(1), file), file)
    if _starts_line('(?:MyType|ClusterId) = (?:"Job"|[0-9])', text):
        return _pool([], file)
    if _starts_line("(?:Machine|MyType|Activity|AcceptedWhileDraining|AddressV1)[ \t]*=", text):
        return _pool(printed_ads.slots_from_lines(text, file), file)
    return _discovered(text, file) if _starts_line("DetectedGPUs *=", text) else None


def ask(seconds: float) -> Observation:
    paths = [str(Path(pooldocs.__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    command = [sys.executable, "-P", "-m", "pooldocs.schedulers.htcondor.collector"]
    try:
        done = run_program(command, seconds, env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)})
    except subprocess.TimeoutExpired:
        cause = f"The HTCondor collector did not answer within {seconds:g} s."
        raise NoAnswer(f"{cause}\n  Try `condor_status`, and raise --timeout if that is slow. {_INSTEAD}") from None
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or [f"status {done.returncode}"])[-1].rstrip(".")
        raise NoAnswer(f"Cannot reach the HTCondor collector: {cause}.\n  Try `condor_status`. {_INSTEAD}")
    source = "the HTCondor collector"
    if not (slots := printed_ads.slots_from_json(done.stdout, done.stdout.index("["), source)):
        raise NoAnswer("The HTCondor collector knows no worker. After a restart, they take minutes to report again.")
    return _pool(slots, source)
