"""A record is what a walk printed, when and where. Each is one JSON file under `records/`."""

import datetime
import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from pooldocs.base.codes import Code
from pooldocs.base.files import MIB, read_text, write_atomically
from pooldocs.base.findings import BadInput, Finding
from pooldocs.tutorial import Walk

FORMAT = 1
RecordKind = Literal["live", "rehearsal"]

SIMULATION_NOTICE = "[simulated GPU: the arithmetic runs on the CPU]"
STAND_IN_NOTICE = "[stand-in for "  # how a line begins that names a program which was not really run


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Facts(_Part):
    """What the walk's own output reported."""

    host: str | None = None
    uuid: str | None = None
    model: str | None = None
    capability: str | None = None
    driver: str | None = None
    torch: str | None = None
    build_cuda: str | None = None


class StepRecord(_Part):
    snippet: str | None
    status: Literal["passed", "failed", "skipped"]
    output: list[str] = []
    mentions: dict[str, str] = {}  # the hosts and models that the output names, as they were


class Record(_Part):
    format: int
    kind: RecordKind
    page: str
    pool: str
    model: str | None
    date: datetime.date
    passed: bool
    failure: str
    scheduler_version: str
    facts: Facts
    basis: dict[str, str]  # the steps, pin, card, driver and sharing that it holds for
    steps: list[StepRecord]


def record_file(walk: Walk, kind: RecordKind) -> str:
    return f"records/{walk.uri.rpartition('.')[0]}/{walk.slug}.{kind}.json"


def read_record(folder: Path, file: str) -> Record | None:
    """None if there is none. Raises BadInput, with a warning, for a damaged one."""
    if not (folder / file).exists():
        return None
    line, fix = 1, "Restore it from version control, or record it again with `pooldocs test --record`."
    try:
        data = json.loads(read_text(folder / file, file, 64 * MIB))
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
            cause, fix = f"it has format {data['format']}, and this pooldocs reads {FORMAT}", "Upgrade pooldocs."
        elif not file.endswith(f".{(record := Record.model_validate(data)).kind}.json"):
            cause = f"it holds a {record.kind} record, which is not what its name says"
        else:
            return record
    except BadInput as problem:
        cause = problem.findings[0].message.rstrip(".")
    except ValidationError as problem:
        first = problem.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (ValueError, RecursionError) as problem:
        line, cause = getattr(problem, "lineno", 1), "it is not whole JSON"
    raise BadInput(Finding(Code.DAMAGED_RECORD, file, line, f"This record is ignored: {cause}.", fix))


def write_record(folder: Path, file: str, record: Record) -> None:
    write_atomically(folder / file, record.model_dump_json(indent=1).encode() + b"\n")
