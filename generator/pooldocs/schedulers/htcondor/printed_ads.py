"""Ads as `condor_status -long`, `condor_status -json` and `condor_gpu_discovery` print them.

Only literals are read, and only the attributes that `hosts` uses: that is many times faster than `classad2`, which
also cannot read the JSON form, and it works where HTCondor has no wheels.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from pooldocs.base.regex import regex
from pooldocs.languages.classad import STRING
from pooldocs.schedulers.observation import bad_output, truncated

Ad = dict[str, Any]
"""Names are in lower case. A value is text, or a nested ad."""

SLOT_ATTRIBUTES = (
    *("Machine", "Name", "MyType", "SlotType", "DynamicSlot", "BackfillSlot", "CondorVersion", "MachineResources"),
    *("TotalCpus", "TotalMemory", "TotalGPUs", "AssignedGPUs", "DetectedGPUs", "OfflineGPUs", "GPUs", "Arch"),
    "Start",
)
# Every startd publishes these. They are printed in the order of the alphabet, so a cut takes the last ones first.
_LANDMARKS = ("addressv1", "totalcpus", "totalmemory", "uiddomain", "virtualmemory", "withinresourcelimits")
_WANTED = "|".join([r"(?:GPUs?_|MIG_|CUDA|OCL|GPU\d)\w*", "Common", *SLOT_ATTRIBUTES, *_LANDMARKS])
_WANTED_NAME = regex(_WANTED, re.IGNORECASE)
_WANTED_LINE = regex(rf"\n[ \t]*+({_WANTED})[ \t]*=(.*)", re.IGNORECASE)
_ATTRIBUTE = regex(r"^[ \t]*\w+[ \t]*=", re.MULTILINE)
_FOREIGN_LINE = regex(r"\n(?![ \t]*+(?:\w++[ \t]*+=|#|\n|\Z))(.*)")
_BLANK_LINES = regex(r"\n(?:[ \t]*+\n)++")
_FIELD = regex(rf"\b(\w++)\s*+=\s*+({STRING}|[^;\]]*+)")
_QUOTED = regex(STRING)


def _value(printed: str, nested: bool = False) -> object:
    text = printed.strip()
    if text.startswith("[") and not nested:
        return {name.lower(): _value(value, nested=True) for name, value in _FIELD.findall(text)}
    if text.startswith('"'):
        return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if "\\" in text else text[1:-1]
    return None if text.lower() in ("undefined", "error") else text


def _is_open(line: str) -> bool:
    value = line.partition("=")[2].strip()
    bare = _QUOTED.sub("0", value) if len(value) < 20_000 else "0"
    unclosed = any(bare.count(left) > bare.count(right) for left, right in ("()", "[]", "{}"))
    return not value or '"' in bare or unclosed


def _blocks(text: str) -> Iterator[tuple[str, int]]:
    """Yield each run of non-blank lines, with a line break before it, and the number of its first line."""
    start, line = 0, 1
    for gap in _BLANK_LINES.finditer(text):
        yield "\n" + text[start : gap.start()], line
        start, line = gap.end(), line + text.count("\n", start, gap.end())
    if text[start:].strip():
        yield "\n" + text[start:].rstrip(), line


def from_lines(text: str, file: str, command: str) -> list[tuple[Ad, int]]:
    """Read ads of `Name = value` lines with blank lines between them. Return each ad with its line number."""
    ads: list[tuple[Ad, int]] = []
    last = ""
    for block, line in _blocks(text):
        if not (first := _ATTRIBUTE.search(block)):
            if ads and re.fullmatch(r"\n[A-Z]\w*", block) and not text.endswith("\n"):
                raise truncated(file, line, "it ends inside a name", command)
            continue
        if not ads:  # a title may stand right above it
            block, line = block[first.start() - 1 :], line + block.count("\n", 1, first.start())
        if foreign := _FOREIGN_LINE.search(block):
            line += block.count("\n", 0, foreign.start())
            if text.rstrip().endswith(foreign[0].rstrip()) and re.fullmatch(r"\s*\w+\s*", foreign[1]):
                raise truncated(file, line, "it ends inside a name", command)
            fix = f"Save the output of `{command}` with `>`: a terminal or a mail program may break long lines."
            raise bad_output(file, line, f"{foreign[1][:80]!r} is not `Name = value`.", fix)
        ads.append(({name.lower(): _value(value) for name, value in _WANTED_LINE.findall(block)}, line))
        last = block
    if ads and _is_open(last.rpartition("\n")[2]):
        raise truncated(file, ads[-1][1] + last.count("\n") - 1, "it ends inside a value", command)
    return ads


def slots_from_lines(text: str, file: str) -> list[tuple[Ad, int]]:
    command = "condor_status -long"
    ads = from_lines(text, file, command)
    last, before = ads[-1][0] if ads else {}, ads[-2][0] if len(ads) > 1 else {}
    expected = {"machine"}
    if last.get("mytype", "Machine") == "Machine":
        expected |= {name for name in _LANDMARKS if name in before and before.get("mytype", "Machine") == "Machine"}
        expected |= {"uiddomain"} if "addressv1" in last and not text.endswith("\n\n") else set()
    if expected - last.keys() and not ("machine" in last and text.endswith("\n\n")):
        raise truncated(file, text.rstrip().count("\n") + 1, "its last ad is incomplete", command)
    return ads


def _literal(value: object) -> object:
    if isinstance(value, str) and value.startswith("/Expr("):
        return _value(value[6:-2])
    if isinstance(value, dict):
        return {name.lower(): _literal(inner) for name, inner in value.items() if not isinstance(inner, dict)}
    return None if value is None or isinstance(value, list) else str(value)


def slots_from_json(text: str, start: int, file: str) -> list[tuple[Ad, int]]:
    """Read a JSON list of ads, or ads one after another. Any text after them is ignored."""
    decoder, ads, wanted = json.JSONDecoder(), [], dict[str, bool]()
    listed, between = text[start] == "[", re.compile(r"[\s,]*")
    at, line, counted = start + listed, 1, 0
    try:
        while text.startswith("{", at := between.match(text, at).end()):  # type: ignore[union-attr]
            line, counted = line + text.count("\n", counted, at), at
            ad, at = decoder.raw_decode(text, at)
            wanted.update((name, bool(_WANTED_NAME.fullmatch(name))) for name in ad if name not in wanted)
            ads.append(({name.lower(): _literal(value) for name, value in ad.items() if wanted[name]}, line))
    except (ValueError, RecursionError) as problem:
        line = getattr(problem, "lineno", line)
        raise truncated(file, line, "its JSON breaks off or is damaged here", "condor_status -json") from None
    if listed and not text.startswith("]", at):
        raise truncated(file, text.count("\n", 0, at) + 1, "its JSON list does not end", "condor_status -json")
    return ads
