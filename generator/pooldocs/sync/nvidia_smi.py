"""Reads one host's GPUs from `nvidia-smi --query-gpu=... --format=csv`, `nvidia-smi -q -x` or `nvidia-smi -L`."""

import csv
import re
from collections.abc import Callable, Iterator
from typing import TypeVar
from xml.etree import ElementTree

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.pool import catalog
from pooldocs.pool.inventory import values
from pooldocs.schedulers.observation import (
    LIST_GPUS,
    QUERY_GPUS,
    Observation,
    SeenGpu,
    SeenHost,
    bad_output,
    optional,
    required,
    same_size,
    truncated,
)

T = TypeVar("T")
Row = dict[str, str]
"""The values of one GPU, under the field names of `--query-gpu`."""

_COLUMNS = {"name", "uuid", "driver_version", "memory.total", "compute_cap"}
_SPELLINGS = {re.sub("[._]", "", name): name for name in (*_COLUMNS, "pci.bus_id", "mig.mode.current")}
_SPELLINGS |= {"gpuname": "name", "gpuuuid": "uuid", "gpubusid": "pci.bus_id"}
_ABSENT = re.compile(r"(\[.*\]|n/a|not supported|.*deprecated.*|)", re.IGNORECASE)
_LISTED = re.compile(r"GPU +\d+: +(.+) \(UUID: (\S+)\)", re.IGNORECASE)
_INSTANCE = re.compile(r"MIG +(\S+) +Device +\d+: \(UUID: (\S+)\)", re.IGNORECASE)
_MAX_LINE = 20_000


def _cell(row: Row, column: str, parse: Callable[[str], T], file: str, line: int) -> T | None:
    text = row.get(column, "").strip()
    return None if _ABSENT.fullmatch(text) else required(parse, text, column, file, line)


def _host(rows: list[tuple[Row, int]], total: int | None, file: str) -> Observation:
    """Make an observation of the rows. `total` is the number of GPUs that the output says the host has."""
    cards: dict[object, SeenGpu] = {}
    drivers: dict[str, int] = {}
    for number, (row, line) in enumerate(rows):
        mode, uuid = row.get("mig.mode.current"), _cell(row, "uuid", values.uuid, file, line)
        # The option `--loop` prints each GPU again.
        cards[uuid, row.get("pci.bus_id") or row.get("index") or (None if uuid else number)] = SeenGpu(
            _cell(row, "name", values.free_text, file, line),
            _cell(row, "memory.total", values.memory, file, line),
            _cell(row, "compute_cap", values.capability, file, line),
            uuid,
            split=None if mode is None else mode.strip().lower() == "enabled",
        )
        driver = _cell(row, "driver_version", values.driver, file, line)
        if driver := driver or optional(values.driver, row.get("kmd_version")):  # newer drivers have both
            drivers.setdefault(driver, line)
    if len(drivers) > 1:
        message = f"One host has one driver, and this has {' and '.join(list(drivers)[:2])}."
        raise bad_output(file, max(drivers.values()), message, "Give sync one host's whole output.")
    partial = len(cards) < (total or 0)
    return Observation(file, (SeenHost(None, tuple(cards.values()), partial, next(iter(drivers), None)),))


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    except csv.Error:
        return []


def _column(cell: str) -> str:
    """Return the field that a title means. A spreadsheet may show `memory.total [MiB]` as `Memory Total (MiB)`."""
    return _SPELLINGS.get(re.sub(r"[\W_]", "", cell.lower()).removesuffix("mib"), cell.lower())


def _header(lines: list[str]) -> tuple[int, str] | None:
    """Return the index of the header line, and the separator, which a spreadsheet may have changed."""
    for index, line in enumerate(lines[:50]):
        for separator in ",;\t|" if len(line) < _MAX_LINE else "":
            columns = [_column(cell) for cell in _cells(line, separator)]
            alone = len(columns) == 1 and not any(other in line for other in ",;\t|")
            if _COLUMNS.intersection(columns) and (len(columns) > 1 or alone) and "--query" not in line:
                return index, separator
    return None


def _rows(lines: list[str], first: int, columns: list[str], separator: str, file: str) -> Iterator[tuple[Row, int]]:
    while columns and not columns[-1]:
        columns = columns[:-1]
    last = max((number for number, line in enumerate(lines, 1) if line.strip()), default=0)
    for number, line in enumerate(lines[first:], first + 1):
        cells = _cells(line, separator)
        if not any(cells) or line.startswith(("#", "WARNING:")):
            continue
        if [_column(cell) for cell in cells[: len(columns)]] == columns:
            raise bad_output(file, number, "A second output starts here.")
        if len(cells) < len(columns) and number == last:
            raise truncated(file, number, f"its last row has {len(cells)} of {len(columns)} columns", QUERY_GPUS)
        if len(cells) < len(columns) or any(cells[len(columns) :]):
            message = f"This row has {len(cells)} columns, and the header has {len(columns)}."
            raise bad_output(file, number, message, f"Save the output of `{QUERY_GPUS}` again.")
        row = dict(zip(columns, cells, strict=False))
        if "name" in row and not row["name"]:
            raise bad_output(file, number, "This row names no GPU.", "Fill it in, or remove it.")
        yield row, number


def _ends_early(row: Row) -> bool:
    """Return whether the last cell looks like the start of a longer value."""
    column, text = next(reversed(row.items()))
    known = catalog.find_card(row.get("name", ""))
    if column == "name":
        return not known and any(card.name.startswith(text) for card in catalog.cards().values())
    if column == "memory.total" and text.isdecimal() and len(text) < 9 and known and known.memory_mib:
        return same_size(int(text) * 10, known.memory_mib)
    return not text or (column == "driver_version" and not re.fullmatch(r"\d+\.\d{2,3}(\.\d\d)?", text))


def _read_table(text: str, command: str, file: str) -> Observation | None:
    lines = text.split("\n")
    asked = re.search(r"--query-gpu[= ]['\"]?([\w.,]+)", command)
    if header := _header(lines):
        first, separator = header[0] + 1, header[1]
        columns = _cells(lines[header[0]], separator)
    elif asked and "noheader" in command:
        first, separator, columns = 0, ",", asked[1].split(",")
    else:
        return None
    rows = list(_rows(lines, first, [_column(cell) for cell in columns], separator, file))
    if not rows:
        raise truncated(file, max(first, 1), "it has a header and no GPU", QUERY_GPUS)
    if not rows[0][0].keys() & {"name", "uuid"}:
        message = "This has neither a `name` nor a `uuid` column, so it names no GPU."
        raise BadInput(Finding(Code.WRONG_OUTPUT, file, max(first, 1), message, f"Run `{QUERY_GPUS}` instead."))
    if not text.endswith("\n") and _ends_early(rows[-1][0]):
        raise truncated(file, rows[-1][1], "it ends inside a value", QUERY_GPUS)
    counts = [optional(values.whole_number, row.get("count")) or 0 for row, _ in rows]
    indices = [index + 1 for row, _ in rows if (index := optional(values.whole_number, row.get("index")))]
    chosen = len(rows) + 1 if re.search(r" (-i|--id)\b", command) else 0
    return _host(rows, max(*counts, *indices, chosen), file)


def _read_xml(text: str, start: int, file: str) -> Observation:
    command, line = "nvidia-smi -q -x", text.count("\n", 0, start) + 1
    save_again = f"Save the output of `{command}` again."
    if (entity := text.find("<!ENTITY")) >= 0:
        message = "This XML declares entities, which nvidia-smi never does."
        raise bad_output(file, text.count("\n", 0, entity) + 1, message, save_again)
    if not (end := re.compile(r"</nvidia_smi_log\s*>").search(text, start)):
        raise truncated(file, text.rstrip().count("\n") + 1, "its XML does not end", command)
    if "<nvidia_smi_log" in text[end.end() :]:
        raise bad_output(file, line, "This holds several outputs.")
    try:
        log = ElementTree.fromstring(text[start : end.end()])  # start at the root element, so that no DTD is read
    except ElementTree.ParseError as problem:
        raise bad_output(file, line + problem.position[0] - 1, "The XML is damaged here.", save_again) from None
    paths = {"name": "product_name", "uuid": "uuid", "memory.total": "fb_memory_usage/total"}
    paths["mig.mode.current"] = "mig_mode/current_mig"
    drivers = (optional(values.driver, log.findtext(tag)) for tag in ("driver_version", "kmd_version"))
    common = {"driver_version": next(filter(None, drivers), "")}
    rows = [
        ({column: gpu.findtext(path, "") for column, path in paths.items()} | common, line)
        for gpu in log.findall("gpu")
    ]
    if not rows:
        fix = f"Run `{command}` on a host that has one."
        raise BadInput(Finding(Code.NO_HOSTS, file, line, "This lists no GPU.", fix))
    return _host(rows, optional(values.whole_number, log.findtext("attached_gpus")), file)


def _read_list(text: str, file: str) -> Observation:
    cards: list[SeenGpu] = []
    parent, numbers = None, []
    for number, line in enumerate((" ".join(line.split()) for line in text.split("\n")), 1):
        if found := _LISTED.fullmatch(line[:1000]):
            name = required(values.free_text, found[1], "a GPU's name", file, number)
            parent = SeenGpu(name, uuid=required(values.uuid, found[2], "a UUID", file, number))
            cards.append(parent)
            numbers.append(optional(values.whole_number, line[4:].partition(":")[0]) or 0)
        elif parent and (found := _INSTANCE.fullmatch(line)):
            if cards[-1] is parent:  # jobs get the instances, never the physical GPU
                cards.pop()
            name = required(values.free_text, f"{parent.name} MIG {found[1]}", "a GPU's name", file, number)
            cards.append(SeenGpu(name, uuid=optional(values.uuid, found[2]), instance=True))
        elif re.match(r"GPU \d|MIG \d|(G|GP|GPU|M|MI|MIG)$", line):
            raise truncated(file, number, "this line does not end in a UUID", LIST_GPUS)
    if len(set(numbers)) < len(numbers):
        raise bad_output(file, 1, "This holds several outputs.")
    return Observation(file, (SeenHost(None, tuple(cards), partial=max(numbers, default=1) >= len(numbers)),))


def read(text: str, command: str, file: str) -> Observation | None:
    """Read nvidia-smi's output, or return None for other text. `command` is what was typed at a pasted prompt."""
    if (start := text.find("<nvidia_smi_log")) >= 0:
        return _read_xml(text, start, file)
    if re.search(r"(?m)^[ \t]*+GPU +\d+: ", text):
        return _read_list(text, file)
    return _read_table(text, command, file)
