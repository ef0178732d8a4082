"""The tables of `sinfo`, in any format that has a column of nodes."""

import re
from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.inventory import values
from pooldocs.schedulers.observation import Observation, SeenHost, SeenPartition, optional, truncated
from pooldocs.schedulers.slurm.seen import Spot, merged, only_for

WHOLE = "sinfo --all --format='%N|%P|%l|%c|%m|%f|%G'"
_HEADING = re.compile(
    r"^(?=.*\bNODELIST\b)(?=.*\b(?:PARTITION|GRES|CPUS|AVAIL_FEATURES)\b)[A-Z_ |:()/\t]+$", re.MULTILINE
)
_HAS_SPACES = ("REASON", "TIMESTAMP", "COMMENT", "EXTRA")

Row = dict[str, str]


def _refuse(spot: Spot, message: str) -> BadInput:
    return BadInput(Finding(Code.BAD_OUTPUT, spot.file, spot.line, message, f"Run `{WHOLE}` instead."))


def _row(heading: str, line: str, spot: Spot) -> Row:
    """sinfo cuts a value that is wider than its column, and does not say so."""
    if "|" in heading:
        names, cells = ([cell.strip() for cell in text.split("|")] for text in (heading, line))
    else:
        names = heading.split()
        cells = line.split(maxsplit=len(names) - 1 if names[-1] in _HAS_SPACES else -1)
    if len(cells) == len(names) - 1 and names[-1] == "NODELIST" and "0" in cells:  # a partition without nodes
        cells.append("")
    if len(cells) < len(names):
        raise truncated(spot.file, spot.line, f"this row has {len(cells)} of {len(names)} columns", WHOLE)
    if len(cells) > len(names):
        raise _refuse(spot, f"This row has {len(cells)} columns, and the heading has {len(names)}.")
    row = dict(zip(reversed(names), reversed(cells), strict=True))  # of a column that is there twice, the first
    for name, padding in re.findall(r"\b(GRES|AVAIL_FEATURES)( {2,})(?=\S|$)", heading):
        if len(row[name]) >= len(name + padding) - 1 and not row[name].endswith(")"):
            raise _refuse(spot, f"This value fills the column {name}, so it may have been cut short.")
    return row


def _hosts(row: Row, spot: Spot) -> Iterator[SeenHost]:
    """A figure with a `+` differs among the row's nodes, and is left out."""
    cards = spot.cards(row.get("GRES", ""))
    for name in spot.nodes(row["NODELIST"]):
        yield SeenHost(
            name,
            cards,
            partial="GRES" not in row,
            cpus=optional(values.whole_number, row.get("CPUS")),
            memory=optional(values.memory, row.get("MEMORY")),
            partitions=spot.partitions(row["PARTITION"]) if "PARTITION" in row else None,
            features=spot.features(row["AVAIL_FEATURES"]) if "AVAIL_FEATURES" in row else None,
            is_rough=True,
        )


def _partition(row: Row, spot: Spot, marks_default: bool) -> SeenPartition:
    return SeenPartition(
        spot.label(row["PARTITION"].removesuffix("*"), "a partition"),
        row["PARTITION"].endswith("*") if marks_default else None,
        optional(values.slurm_time, row.get("TIMELIMIT")),
        only_for(row.get("GROUPS"), None),
        row.get("ROOT") == "yes" or row.get("AVAIL", "").startswith("inact"),
    )


def read(text: str, file: str) -> Observation | None:
    if not (found := _HEADING.search(text, 0, 20_000)):
        return None
    heading, first = found[0], text.count("\n", 0, found.start()) + 1
    lines = ((line, Spot(file, number)) for number, line in enumerate(text[found.start() :].split("\n"), first))
    rows = [(_row(heading, line, spot), spot) for line, spot in lines if line.strip() and line != heading]
    if not rows:
        raise truncated(file, first, "no row follows the heading", WHOLE)
    marks_default = any(row.get("PARTITION", "").endswith("*") for row, _ in rows)
    partitions = (_partition(row, spot, marks_default) for row, spot in rows if "PARTITION" in row)
    return Observation(
        file,
        merged(host for row, spot in rows for host in _hosts(row, spot)),
        "slurm",
        whole_pool=True,
        has_gres=True,
        partitions=tuple({partition.name: partition for partition in partitions}.values()),
        some_partitions=True,
    )
