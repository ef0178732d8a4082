"""Tells whether a worker's START expression admits a job, as far as the submit file and the inventory show."""

import re
from functools import cache
from typing import Any

import classad2

from pooldocs.base.regex import regex
from pooldocs.languages.classad import STRING, clauses
from pooldocs.schedulers.htcondor.ads import Ad
from pooldocs.schedulers.htcondor.conditions import MAX_BRACKETS, JobConditions
from pooldocs.schedulers.htcondor.submit_file import UNKNOWN

_NAME = regex(
    rf"(?i){STRING}|(?<![\w.])(?:(?P<scope>my|target)\.)?(?!(?:true|false|undefined|error|is|isnt)\b)"
    r"(?P<name>[a-z_]\w*+)(?!\s*\()"
)
_CONSTANTS = (bool, int, float, str)


@cache
def _clauses(start: str) -> list[str] | None:
    """Return the parts that `&&` joins, or None if the text is not an expression."""
    try:
        return clauses(start) if start.count("(") <= MAX_BRACKETS and classad2.ExprTree(start) is not None else None
    except (classad2.ClassAdException, ValueError):
        return None


def _stated_by(request: JobConditions) -> dict[str, Any]:
    """Return the job's attributes that have a known value. The access point may add any other, so none is undefined."""
    values = {name.lower(): request.job.eval(name) for name in request.job}
    known = {name: value for name, value in values.items() if type(value) in _CONSTANTS and UNKNOWN not in str(value)}
    return {"requestcpus": 1} | known | {"requestgpus": request.gpus or classad2.Value.Undefined}


def _holds(clause: str, job: dict[str, Any], slot: dict[str, Any]) -> bool | None:
    values: list[Any] = []

    def numbered(found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0]
        name, scope = found["name"].lower(), (found["scope"] or "").lower()
        is_the_jobs = scope == "target" or (not scope and name not in slot)
        values.append(job.get(name.replace("_", "")) if is_the_jobs else slot.get(name))
        return f"value{len(values) - 1}"

    text = _NAME.sub(numbered, clause)
    if any(value is None for value in values):
        return None
    result = classad2.ExprTree(text).eval(classad2.ClassAd({f"value{n}": value for n, value in enumerate(values)}))
    return None if result is classad2.Value.Error else type(result) in (bool, int, float) and bool(result)


def judge_start(start: str, request: JobConditions, slot: Ad) -> tuple[bool | None, str]:
    """Return whether the policy admits the job, or None if that cannot be told, with the clause that decides it."""
    if (parts := _clauses(start)) is None:
        return None, start
    job, machine = _stated_by(request), {name.lower(): value for name, value in slot.items()}
    answers = [(_holds(clause, job, machine), clause) for clause in parts]
    return min(answers, key=lambda answer: (False, None, True).index(answer[0]))
