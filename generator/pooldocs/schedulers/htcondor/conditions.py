"""Turns the commands of a submit file into the conditions that condor_submit would make of them."""

import difflib
import importlib
import itertools
import math
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import classad2

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.languages.classad import STRING, clauses, cuda_number
from pooldocs.schedulers.htcondor.ads import GPU_PROPERTIES, SLOT_ATTRIBUTES, Ad
from pooldocs.schedulers.htcondor.submit_file import UNKNOWN, Submission, SubmitCommand, mib_in
from pooldocs.schedulers.htcondor.versions import FIRST_WITH_SHORTHANDS

MAX_BRACKETS = 2_000
MAX_DEPTH = 300

_VERSION = regex(r"[0-9]{1,3}(\.[0-9]{1,2})?")
_SCOPE = regex(rf"(?i)({STRING})|\b(?:my|target)\.")
_AGAINST_UUIDS = regex(r'!regexp\("([0-9a-f|-]+)", DeviceUuid\)')
_SHORTHANDS = {
    "gpus_minimum_capability": ("Capability", ">="),
    "gpus_maximum_capability": ("Capability", "<="),
    "gpus_minimum_memory": ("GlobalMemoryMb", ">="),
    "gpus_minimum_runtime": ("MaxSupportedVersion", ">="),
}


@dataclass(frozen=True)
class Condition:
    text: str
    line: int
    names: tuple[str, ...]  # the attributes of the slot or GPU that it reads
    tree: Any

    @cached_property
    def _refused_uuids(self) -> list[str]:
        """Return the UUIDs of a long exclusion clause, whose pattern classad2 would compile again for each GPU."""
        found = _AGAINST_UUIDS.fullmatch(self.text)
        return found[1].split("|") if found else []

    def holds(self, ad: Ad) -> bool | None:
        """Evaluate the condition, or return None if it reads a value that the inventory lacks."""
        if any(ad.get(name, 0) is None for name in self.names):
            return None
        if self._refused_uuids and isinstance(uuid := ad.get("DeviceUuid"), str):
            return not any(part in uuid for part in self._refused_uuids)
        scope = classad2.ClassAd({name: ad[name] for name in self.names if name in ad})
        result = self.tree.eval(scope)
        return type(result) in (bool, int, float) and bool(result)


class JobConditions:
    """The conditions that one `queue` statement puts on the slot and on each GPU."""

    def __init__(self, submission: Submission, file: str, has_shorthands: bool) -> None:
        self.submission, self.file, self.has_shorthands = submission, file, has_shorthands
        self.findings: list[Finding] = []
        self.job = classad2.ClassAd()
        for key, command in submission.commands.items():
            if key.startswith("my.") and command.value and (tree := self.parse(command)) is not None:
                self.job[key.removeprefix("my.")] = tree
        self.gpus = self.amount("request_gpus") or 0
        self.on_slot = self.slot_conditions()
        self.on_gpu = self.gpu_conditions()

    @property
    def names_arch(self) -> bool:
        """Tell whether `requirements` names `Arch`. If not, condor_submit asks for the access point's processors."""
        requirements = self.submission.get("requirements")
        return bool(requirements and re.search(r"(?i)\bArch\b", re.sub(STRING, "", requirements.value)))

    @property
    def summary(self) -> str:
        return " && ".join([f"GPUs >= {self.gpus}", *(each.text for each in (*self.on_slot, *self.on_gpu))])

    def report(self, code: Code, line: int, kind: str, subject: str, message: str, fix: str = "") -> None:
        self.findings.append(Finding(code, self.file, line, message, fix, subject=subject, kind=kind))

    def unchecked(self, command: SubmitCommand, why: str) -> None:
        text = re.sub(UNKNOWN + r"(\w*)", r"$(\1)", command.value)
        self.report(Code.NOT_CHECKED, command.line, "expression", text, f"`{text}` is not checked: {why}.")

    def parse(self, command: SubmitCommand, fix: str = "Check its quotes and brackets, and compare with `==`.") -> Any:
        try:
            depths = itertools.accumulate(1 if sign == "(" else -1 for sign in command.value if sign in "()")
            if command.value.count("(") <= MAX_BRACKETS and max(depths, default=0) <= MAX_DEPTH:
                return classad2.ExprTree(command.value)
        except (classad2.ClassAdException, ValueError):
            pass
        message = f"`{command.value[:200]}` is not a ClassAd expression."
        if re.search("[\u201c\u201d]", command.value):
            fix = 'Write plain quotation marks, `"`, and not typographic ones.'
        self.report(Code.BAD_REQUEST, command.line, "bad-expression", command.value[:200], message, fix)
        return None

    def amount(self, name: str, unit: str = "") -> int | None:
        """Return a command's value as a count or, if it has a default `unit`, as a size in MiB."""
        command = self.submission.get(name)
        if command is None or command.value.lower() == "undefined":
            return None
        if UNKNOWN in command.value:
            self.unchecked(command, f"the value of `{name}` is known only when the job is submitted")
            return 1
        if unit and (mib := mib_in(command.value, unit)) is not None:
            return mib
        fix = "Write a size such as `2GB`: the units are KB, MB, GB and TB." if unit else "Write a whole number."
        if (tree := self.parse(command, fix)) is None:
            return None
        value = tree.eval(self.job)
        if type(value) in (int, float) and 0 <= value < math.inf:
            return math.ceil(float(value))
        if re.fullmatch(r"[\w\"'. -]*", command.value):
            message = f"`{name} = {command.value}` is not an amount."
            self.report(Code.BAD_REQUEST, command.line, "bad-value", name, message, fix)
        else:
            self.unchecked(command, "it depends on how the job runs")
        return 1

    def conditions(self, command: SubmitCommand | None, known: tuple[str, ...]) -> list[Condition]:
        if command is None or self.parse(command) is None:
            return []
        if re.search(r"\w(?<!regexp)\(", command.value):
            with warnings.catch_warnings(action="ignore"):  # about a missing configuration
                importlib.import_module("htcondor2")  # slow, but it brings `split`, `stringListMember` and more
        spelt, found = {name.lower(): name for name in known}, []
        for text in clauses(command.value):
            tree = classad2.ExprTree(_SCOPE.sub(r"\1", text))
            names = list(filter(None, self.job.externalRefs(tree)))
            foreign = [name for name in names if name.lower() not in spelt]
            close = foreign and difflib.get_close_matches(foreign[0].lower(), spelt, n=1, cutoff=0.88)
            if UNKNOWN in text:
                self.unchecked(SubmitCommand(text, command.line), "its value is known only when the job is submitted")
            elif close and known is GPU_PROPERTIES:
                message, fix = f"No GPU has a property `{foreign[0]}`.", f"Did you mean `{spelt[close[0]]}`?"
                self.report(Code.BAD_REQUEST, command.line, "unknown-property", foreign[0], message, fix)
            elif foreign:
                self.unchecked(SubmitCommand(text, command.line), f"the inventory does not know `{foreign[0]}`")
            else:
                found.append(
                    Condition(text, command.line, tuple(spelt[name.lower()] for name in names), self.own_values(tree))
                )
        return found

    def own_values(self, tree: Any) -> Any:
        """Fill the job's own attributes into an expression, so that only those of the slot or GPU are left."""
        return classad2.ExprTree(str(self.job.flatten(tree))) if any(self.job.internalRefs(tree)) else tree

    def slot_conditions(self) -> list[Condition]:
        found = []
        self.job["RequestGPUs"] = self.gpus
        self.amount("request_disk", "k")
        for name, attribute, unit in (("request_cpus", "Cpus", ""), ("request_memory", "Memory", "m")):
            if (amount := self.amount(name, unit)) and (command := self.submission.get(name)):
                self.job[f"Request{attribute}"] = amount
                found += self.conditions(SubmitCommand(f"{attribute} >= {amount}", command.line), SLOT_ATTRIBUTES)
        if (cuda := self.submission.get("cuda_version")) and _VERSION.fullmatch(cuda.value):
            test = f"CUDAMaxSupportedVersion >= {cuda_number(cuda.value)}"
            found += self.conditions(SubmitCommand(test, cuda.line), SLOT_ATTRIBUTES)
        return found + self.conditions(self.submission.get("requirements"), SLOT_ATTRIBUTES)

    def gpu_conditions(self) -> list[Condition]:
        explicit = self.submission.get("require_gpus")
        given = {name: command for name in ("require_gpus", *_SHORTHANDS) if (command := self.submission.get(name))}
        if given and not self.gpus:
            name = next(iter(given))
            message, fix = f"`{name}` has no effect, since the job asks for no GPU.", "Add `request_gpus = 1`."
            self.report(Code.IGNORED_COMMAND, given[name].line, "needs-gpu", name, message, fix)
            return []
        found = self.conditions(given.pop("require_gpus", None), GPU_PROPERTIES)
        if explicit and any("Id" in condition.names for condition in found):
            message = "A test of `Id` matches, but the worker then refuses the job, which stays idle (seen on 25.14.1)."
            fix = 'Test the UUID instead: `regexp("1a2b3c4d", DeviceUuid)`.'
            self.report(Code.NEVER_STARTS, explicit.line, "", "Id", message, fix)
        outside_strings = re.sub(STRING, "", explicit.value if explicit else "")
        for name, command in given.items():
            attribute, operator = _SHORTHANDS[name]
            if (limit := self.limit(name, command)) is None:
                continue
            text = f"{attribute} {operator} {limit}"
            if not self.has_shorthands:
                message = f"`{name}` does nothing before HTCondor {FIRST_WITH_SHORTHANDS}."
                fix = f"Put `{text}` into `require_gpus` instead."
                self.report(Code.IGNORED_COMMAND, command.line, "old-scheduler", name, message, fix)
            elif re.search(rf"(?i)\b{attribute}\b", outside_strings):
                message = f"HTCondor silently drops `{name}`, because `require_gpus` names {attribute}."
                fix = f"Add `&& {text}` to `require_gpus` instead."
                self.report(Code.IGNORED_COMMAND, command.line, "overridden", name, message, fix)
            else:
                found += self.conditions(SubmitCommand(text, command.line), GPU_PROPERTIES)
        return found

    def limit(self, name: str, command: SubmitCommand) -> object:
        if name == "gpus_minimum_memory":
            return self.amount(name, "m")
        if name == "gpus_minimum_runtime" and _VERSION.fullmatch(command.value):
            return cuda_number(command.value)
        return command.value
