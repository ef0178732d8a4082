"""Reads the tables of `sacctmgr -P show qos`, `show assoc` and `show user`, with any choice of columns."""

import re
from dataclasses import dataclass, field

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.regex import regex
from pooldocs.pool.inventory import values
from pooldocs.schedulers.observation import required, truncated
from pooldocs.schedulers.slurm.limit_precedence import COLUMNS
from pooldocs.schedulers.slurm.output_values import OutputLine
from pooldocs.schedulers.slurm.settings import Fields

QOS = "sacctmgr -P show qos"
_QOS_COLUMNS = (*COLUMNS, "Priority", "Flags", "LimitFactor", "GraceTime", "Preempt", "UsageFactor", "Descr", "ID")
_ASSOCIATION_COLUMNS = ("Cluster", "Account", "User", "Partition", "QOS", "Def QOS", "ParentName", "Def Acct", "Admin")
_SPELLINGS = {name.lower().replace(" ", ""): name for name in ("Name", *_QOS_COLUMNS, *_ASSOCIATION_COLUMNS)}
_SPELLINGS["parname"] = "ParentName"
_HEADING = regex(r"^[ \t]*+(?:[A-Za-z][A-Za-z_ ]{1,30}+\| *+)++[A-Za-z_ ]*+$", re.MULTILINE)
_WITHOUT_BARS = regex(
    r'^ *+"?(?:Name|Cluster|Account|User)\b'
    r'(?:[A-Za-z ]++\n-{4,}+ -|(?:"\||[A-Za-z ,;"\t])*\b(?:Priority|Max[A-Z]|Def Acct|QOS))',
    re.MULTILINE,
)


@dataclass
class Tables:
    qos: dict[str, Fields] = field(default_factory=dict)
    associations: list[Fields] = field(default_factory=list)
    users: list[Fields] = field(default_factory=list)

    def add(self, row: Fields, place: OutputLine) -> None:
        if row.get("MaxWall"):
            required(values.slurm_time, row["MaxWall"], "a time limit", place.file, place.line)
        if "Name" in row:
            self.qos.setdefault((row["Name"] or place.label("", "a QOS")).lower(), {}).update(row)
            return
        if "Account" in row:
            self.associations.append(row)
        if "User" in row and row.keys() & {"Def Acct", "Admin"}:
            self.users.append(row)


def _columns(line: str) -> list[str]:
    """Return the names in the heading of one of these tables, or nothing if the line is no such heading."""
    if not _HEADING.fullmatch(line):
        return []
    names = [_SPELLINGS.get(re.sub("[ _]", "", name.lower()), name.strip()) for name in line.split("|")]
    lists_qos = "Name" in names and any(name in _QOS_COLUMNS for name in names)
    lists_users = {"Account", "User"} & set(names) and sum(name in _SPELLINGS.values() for name in names) > 1
    return names if (lists_qos or lists_users) and "NODELIST" not in names else []


def read(text: str, file: str) -> tuple[Tables, str]:
    """Return the tables, and the text with empty lines in their place."""
    if found := _WITHOUT_BARS.search(text):
        message = "This is a table from sacctmgr in another form than that of -P, so its values may be cut or mixed up."
        number = text.count("\n", 0, found.start()) + 1
        raise BadInput(Finding(Code.WRONG_OUTPUT, file, number, message, f"Add -P, as in `{QOS}`."))
    tables, columns, qos_line = Tables(), list[str](), 0
    if "|" not in text or not any(_columns(found[0]) for found in _HEADING.finditer(text)):
        return tables, text
    lines = text.split("\n")
    for index, line in enumerate(lines):
        cells = [cell.strip() for cell in line.split("|")]
        if heading := _columns(line):
            columns, qos_line = heading, index + 1 if "Name" in heading else qos_line
        elif not (columns and any(cells)):
            continue
        elif "NODELIST" in cells or (len(cells) != len(columns) and (len(cells) == 1 or " " in cells[0])):
            columns = []  # a prompt, or another command's output
            continue
        elif len(cells) != len(columns):
            raise truncated(file, index + 1, f"this row has {len(cells)} of {len(columns)} columns", "sacctmgr")
        else:
            tables.add(dict(zip(columns, cells, strict=True)), OutputLine(file, index + 1))
        lines[index] = ""
    if qos_line and not tables.qos:
        raise truncated(file, qos_line, "no QOS follows the heading", QOS)
    return tables, "\n".join(lines)
