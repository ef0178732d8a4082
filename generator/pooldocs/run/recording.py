"""Writes a result down as a record that can be published."""

import datetime
import getpass
import re
from pathlib import Path

from pooldocs.records import FORMAT, Record, StepRecord, basis, mentions, record_file, write_record
from pooldocs.run.results import Result

_CONTROLS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def publishable(text: str, folder: str, live: bool) -> str:
    """As a terminal would show it, and without the names and home folders of whoever ran it or shares the pool."""
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    text = _CONTROLS.sub("", "\n".join(lines))
    text = text.replace(folder, "~/tutorial")
    if live:
        for home in {str(Path.home()), str(Path.home().resolve())} - {"/"}:
            text = re.sub(rf"{re.escape(home)}(?![\w.-])", "~", text)
        text = re.sub(r"(?<![\w/])/(?:home|Users)/[^/\s:\"']+", "~", text)
        text = re.sub(r"(?<![\w.-])(?!slot\d|condor@)[\w.-]+@(?=\w)", "member@", text)
        text = re.sub(rf"(?<![\w-]){re.escape(getpass.getuser())}(?![\w-])", "member", text)
    return "\n".join(line.rstrip() for line in text.rstrip().split("\n"))


def record_result(result: Result, site: Path) -> str | None:
    """The file written. Live runs and rehearsals have separate files, so neither can replace the other."""
    if result.outcome == "not run":
        return None
    walk, live = result.walk, result.kind == "live"
    outputs = [publishable(step.output, result.folder, live) for step in result.steps]
    record = Record(
        format=FORMAT,
        kind=result.kind,
        page=walk.page,
        pool=walk.pool.name,
        model=walk.model.name if walk.model else None,
        date=datetime.date.today(),
        passed=result.outcome == "passed",
        failure=publishable(result.problem, result.folder, live),
        scheduler_version=result.scheduler_version,
        facts=result.facts,
        basis=basis(walk, result.facts),
        steps=[
            StepRecord(
                snippet=step.action.snippet.path,
                status=step.status,
                output=output.split("\n") if output else [],
                mentions=mentions(walk.pool, output),
            )
            for step, output in zip(result.steps, outputs, strict=True)
        ],
    )
    write_record(site, record_file(walk, result.kind), record)
    return record_file(walk, result.kind)
