"""Reads the tables of `sinfo`, in any format that has a column of nodes."""

import re
from collections.abc import Iterator

from pooldocs.base.findings import BadInput
from pooldocs.base.regex import regex
from pooldocs.pool.inventory import values
from pooldocs.schedulers.observation import SeenHost, bad_output, optional, truncated
from pooldocs.schedulers.slurm import scontrol
from pooldocs.schedulers.slurm.output_values import OutputLine, merged
from pooldocs.schedulers.slurm.settings import Fields, Listing

WHOLE = "sinfo --all --format='%N|%P|%l|%c|%m|%f|%G'"
_HEADING = regex(r"^(?=.*\bNODELIST\b)(?=.*\b(?:PARTITION|GRES|CPUS|AVAIL_FEATURES)\b)[A-Z_ |:()/\t]+$", re.MULTILINE)
_HAS_SPACES = ("REASON", "TIMESTAMP", "COMMENT", "EXTRA")
_OWN_LAYOUTS = regex(
    r"PARTITION AVAIL TIMELIMIT (?:JOB_SIZE ROOT OVERSUBS GROUPS )?(?:NODES STATE (?:RESERVATION )?|NODES\(A/I/O/T\) )"
    r"NODELIST|NODELIST NODES PARTITION STATE(?: CPUS S:C:T MEMORY .*)?"
)
"""Without a format, sinfo makes the columns PARTITION and NODELIST as wide as their longest value."""
_NAMES = ("PARTITION", "NODELIST", "GRES", "AVAIL_FEATURES", "GROUPS")
_WHOLE_TIME = regex(r"(?:\d+-)?\d+:\d\d:\d\d|infinite|n/a", re.IGNORECASE)
_STATES = {"up": "UP", "down": "DOWN", "drain": "DRAIN", "inact": "INACTIVE"}

Row = dict[str, str]


def _refuse(place: OutputLine, message: str) -> BadInput:
    return bad_output(place.file, place.line, message, f"Run `{WHOLE}` instead.")


def _row(heading: str, line: str, place: OutputLine) -> Row:
    if "|" in heading:
        names, cells = ([cell.strip() for cell in text.split("|")] for text in (heading, line))
    else:
        names = heading.split()
        cells = line.split(maxsplit=len(names) - 1 if names[-1] in _HAS_SPACES else -1)
    if len(cells) == len(names) - 1 and "RESERVATION" in names:  # which is empty for nodes without one
        cells.insert(names.index("RESERVATION"), "")
    if len(cells) == len(names) - 1 and names[-1] == "NODELIST" and "0" in cells:  # a partition without nodes
        cells.append("")
    if len(cells) < len(names):
        raise truncated(place.file, place.line, f"this row has {len(cells)} of {len(names)} columns", WHOLE)
    if len(cells) > len(names):
        raise _refuse(place, f"This row has {len(cells)} columns, and the heading has {len(names)}.")
    return dict(zip(reversed(names), reversed(cells), strict=True))  # of a column that is there twice, the first


def _widths(lines: list[str]) -> dict[str, int]:
    """Return the width of each column that the format gave one. The first line is the heading."""
    if "|" in lines[0]:
        columns = zip(*(line.split("|") for line in lines), strict=False)
        padded = (cells for cells in columns if any(cell != cell.strip() for cell in cells))
        return {cells[0].strip(): len(cells[0]) for cells in padded if len(set(map(len, cells))) == 1}
    spans = list(zip(*([found.span() for found in re.finditer(r"\S+", line)] for line in lines), strict=False))
    starts, ends = ([{span[side] for span in column} for column in spans] for side in (0, 1))
    widths: dict[str, int] = {}
    for index, name in enumerate(lines[0].split()[: len(spans)]):
        if len(starts[index]) == 1 and index + 1 == len(spans):
            width = len(lines[0]) - min(starts[index])
            widths |= {name: width} if width > len(name) else {}
        elif len(starts[index]) == 1:
            width = min(starts[index + 1]) - 1 - min(starts[index])
            widths |= {name: width} if min(ends[index]) - min(starts[index]) < width else {}
        elif len(ends[index]) == 1:
            widths[name] = max(ends[index]) - (max(ends[index - 1]) + 1 if index else 0)
    return widths


def _without_cut_values(row: Row, widths: dict[str, int], place: OutputLine) -> Row:
    """Refuse or drop the values that sinfo may have cut to the width of their column without saying so."""
    full = [name for name, width in widths.items() if len(row[name]) == width]
    for name in full:
        if name in _NAMES and not row[name].endswith((")", "*")):
            raise _refuse(place, f"This value fills the column {name}, so it may have been cut short.")
    time = row.get("TIMELIMIT", "n/a")
    if not (_WHOLE_TIME.fullmatch(time) or ("TIMELIMIT" not in full and re.fullmatch(r"\d+:\d\d", time))):
        raise _refuse(place, f"The time limit {time[:40]!r} may have been cut short.")
    return {name: value for name, value in row.items() if not (name == "MEMORY" and name in full)}


def _hosts(row: Row, place: OutputLine) -> Iterator[SeenHost]:
    """Yield the hosts of one row. A figure with a `+` differs among them, and is left out."""
    gpus = place.gpus(row.get("GRES", ""))
    for name in place.nodes(row["NODELIST"]):
        yield SeenHost(
            name,
            gpus,
            partial="GRES" not in row,
            cpus=optional(values.whole_number, row.get("CPUS")),
            memory=optional(values.memory, row.get("MEMORY")),
            partitions=place.partitions(row["PARTITION"]) if "PARTITION" in row else None,
            features=place.features(row["AVAIL_FEATURES"]) if "AVAIL_FEATURES" in row else None,
            is_rough=True,
        )


def _partition(row: Row, marks_default: bool) -> Fields:
    """Return what the row tells of its partition, under the names that scontrol uses."""
    fewest, dash, most = row.get("JOB_SIZE", "").partition("-")
    is_whole_size = fewest.isdigit() and (not dash or most.isdigit() or most == "infinite")
    fields = {
        "Default": marks_default and ("YES" if row["PARTITION"].endswith("*") else "NO"),
        "MaxTime": row.get("TIMELIMIT", "n/a").lower() != "n/a" and row["TIMELIMIT"],
        "AllowGroups": row.get("GROUPS"),
        "RootOnly": row.get("ROOT", "").upper(),
        "State": _STATES.get(row.get("AVAIL", "").lower()[:5]),
        "MinNodes": is_whole_size and fewest,
        "MaxNodes": is_whole_size and (most or fewest),
    }
    return {name: value for name, value in fields.items() if isinstance(value, str) and value}


def read(text: str, file: str) -> Listing | None:
    if "NODELIST" not in text or not (found := _HEADING.search(text)):
        return None
    heading, first = found[0], text.count("\n", 0, found.start()) + 1
    for name in re.findall(r"\w{3,}", heading):
        if whole := next((each for each in ("PARTITION", "TIMELIMIT") if each[:-1].startswith(name)), None):
            raise _refuse(OutputLine(file, first), f"The column {whole} is so narrow that its values may be cut short.")
    following = scontrol.START.search(text, found.end())
    table = enumerate(text[found.start() : following.start() if following else None].split("\n"), first)
    lines = {OutputLine(file, number): line for number, line in table if line.strip() and line != heading}
    rows = {place: _row(heading, line, place) for place, line in lines.items()}
    if not rows:
        raise truncated(file, first, "no row follows the heading", WHOLE)
    widths = _widths([heading, *(line for place, line in lines.items() if rows[place]["NODELIST"])])
    if _OWN_LAYOUTS.fullmatch(" ".join(heading.split())):
        widths = {name: width for name, width in widths.items() if name not in ("PARTITION", "NODELIST")}
    rows = {place: _without_cut_values(row, widths, place) for place, row in rows.items()}
    marks_default = any(row.get("PARTITION", "").endswith("*") for row in rows.values())
    partitions = {
        place.label(row["PARTITION"].removesuffix("*"), "a partition"): _partition(row, marks_default)
        for place, row in rows.items()
        if "PARTITION" in row
    }
    return Listing(merged(host for place, row in rows.items() for host in _hosts(row, place)), partitions)
