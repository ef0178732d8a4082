"""What a submission's options ask of the nodes, as numbers and names."""

import math
import re
from collections.abc import Callable
from typing import TypeVar

from pooldocs.base.codes import Code
from pooldocs.languages.host_lists import expand
from pooldocs.pool.catalog import older
from pooldocs.pool.inventory import values
from pooldocs.schedulers.slurm.features import Constraint
from pooldocs.schedulers.slurm.options import Submission, shown

T = TypeVar("T")
Gpus = dict[str | None, int]
"""A count for each type. None is any type."""

GPU_OPTIONS = ("gres", "gpus", "gpus-per-node", "gpus-per-task")
_PER_NODE = {"gres", "gpus-per-node"}
_PER_NODE_EXCLUSIVE_FROM = "26.05"
_SHARING_EXCLUSIVE_FROM = "23.02"
GPU_SPELLINGS = ("gres", "gpus-per-node", "gpus")  # the ways to ask for one GPU, the preferred one first
MEMORY_OPTIONS = ("mem", "mem-per-cpu", "mem-per-gpu")
LOG_OPTIONS = ("output", "error", "open-mode")
CPU_OPTIONS = ("cpus-per-task", "cpus-per-gpu")
_RIVALS = (  # Slurm refuses any two options of one group, in src/common/slurm_opt.c and src/srun/opt.c.
    MEMORY_OPTIONS,
    CPU_OPTIONS,
    *(("ntasks-per-gpu", name) for name in ("gpus-per-task", "gpus-per-socket", "ntasks-per-node", "tres-per-task")),
    ("exclusive", "overlap"),
    ("core-spec", "thread-spec"),
)
_NOT_IN_THE_INVENTORY = ("reservation", "nodefile", "clusters", "gpus-per-socket", "tres-per-task", "ntasks-per-gpu")
_PLACING = (  # Baselines store these options as the subject of a request that matches nothing.
    *("partition", "qos", "account", "reservation", "constraint", "nodelist", "exclude", "time", "time-min"),
    *("nodes", "ntasks", "ntasks-per-node", "mincpus", *CPU_OPTIONS, *MEMORY_OPTIONS, *GPU_OPTIONS),
)
_N = "[0-9]{1,9}"


def _matching(pattern: str, text: str, expected: str) -> re.Match[str]:
    if found := re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII):
        return found
    raise ValueError(f"write {expected}")


def _count(text: str) -> int:
    return int(_matching(r"\+?0*[1-9][0-9]{0,8}", text, "a whole number above 0")[0])


def _mib(text: str) -> int:
    found = _matching(rf"({_N})(?:([KMGT])B?)?", text, "a whole number with K, M, G or T, such as `2G` or `1500M`")
    return math.ceil(int(found[1]) * 1024.0 ** "KMGT".index((found[2] or "M").upper()) / 1024)


def _node_count(text: str) -> tuple[int, int]:
    _matching(rf"{_N}([-,]{_N})*(:{_N})?", text, "a number of nodes, or a range such as `2-4`")
    counts = [int(count) for count in re.split("[-,]", text.partition(":")[0])]
    if counts != sorted(counts) or not counts[-1]:
        raise ValueError("ask for one node or more, with the lower number first")
    return max(counts[0], 1), counts[-1]


def _time(text: str) -> values.Minutes:
    try:
        return values.slurm_time(text)
    except ValueError:
        raise ValueError("write minutes, `hours:minutes:seconds` or `days-hours`") from None


def _array(text: str) -> list[range]:
    span = rf"({_N})(?:-({_N})(?::([1-9][0-9]{{0,8}}))?)?"
    _matching(rf"\[?{span}(,{span})*\]?(%{_N})?", text, "indexes such as `0-9`, `1,3,5` or `0-99%4`")
    spans = re.findall(span, text.partition("%")[0])
    indexes = [range(int(first), int(last or first) + 1, int(step or 1)) for first, last, step in spans]
    if not all(indexes):
        raise ValueError("put the lower index first")
    return indexes


def _gpus(text: str, prefix: str = "") -> Gpus:
    asked: Gpus = {}
    for item in text.split(","):
        expected = f"`{prefix}COUNT` or `{prefix}TYPE:COUNT`"
        found = _matching(rf"(?:([\w.+-]+)[:=])?({_N})|([\w.+-]+)|", item, expected)
        asked[found[1] or found[3]] = int(found[2] or 1)
    if None in asked and len(asked) > 1:
        raise ValueError("give a type to all of these GPUs, or to none")
    return {gres_type: count for gres_type, count in asked.items() if count}


class Request:
    """The parsed options of a submission. A value that cannot be parsed becomes a finding, and counts as not given."""

    def __init__(self, submission: Submission, version: str | None = None) -> None:
        self.submission, self.version = submission, version
        self.other_resources: list[str] = []  # the names in `--gres` other than `gpu`
        self.partitions = self._value("partition", lambda text: [name for name in text.split(",") if name]) or []
        self.nodelist = self._value("nodelist", lambda text: self._nodes("nodelist", text)) or []
        self.exclude = self._value("exclude", lambda text: self._nodes("exclude", text)) or []
        self.nodes = self._value("nodes", _node_count)
        self.tasks = self._value("ntasks", _count)
        self.tasks_per_node = self._value("ntasks-per-node", _count)
        self.cpus_per_task = self._value("cpus-per-task", _count) or 1
        self.cpus_per_gpu = self._value("cpus-per-gpu", _count) or 0
        self.cpus_per_node = self._value("mincpus", _count) or 1
        self.memory, self.memory_per_cpu, self.memory_per_gpu = (self._value(n, _mib) or 0 for n in MEMORY_OPTIONS)
        self.gpus = {n: gpus for n in GPU_OPTIONS if (gpus := self._value(n, self._gres if n == "gres" else _gpus))}
        indexes = self._value("array", _array) or [range(1)]
        self.jobs, self.last_index = sum(map(len, indexes)), max(span[-1] for span in indexes)
        longest, shortest = self._value("time", _time), self._value("time-min", _time)
        self.time = shortest or longest  # that a partition must allow
        if longest and shortest and shortest > longest:
            message = "`--time-min` is longer than `--time`."
            submission.refuse(self.line("time-min"), "conflicting-options", "time-min", message, "Make it shorter.")
        self.qos = self._value("qos", lambda text: [name for name in text.split(",") if name]) or []
        self.constraint = self._value("constraint", lambda text: Constraint.parse(text) if text else None)
        self._combinations()

    @property
    def summary(self) -> str:
        given = self.submission.options
        return " ".join(f"--{name}={given[name].text}" for name in _PLACING if name in given and given[name].known)

    @property
    def may_get_gpus(self) -> bool:
        """Tell whether the job may get uncounted GPUs: with a whole node, as shares, or through a placeholder."""
        given = self.submission.options
        is_open = any(name in given and not given[name].known for name in GPU_OPTIONS)
        is_shared = bool({"shard", "mps"} & set(self.other_resources))
        return is_open or is_shared or bool({"exclusive", "gpus-per-socket", "tres-per-task"} & set(given))

    def line(self, *names: str) -> int:
        """Return the line of the first of these options that is given."""
        options = self.submission.options
        return next((options[name].line for name in names if name in options), self.submission.line)

    def _value(self, name: str, parse: Callable[[str], T]) -> T | None:
        if (word := self.submission.options.get(name)) is None:
            return None
        if not word.known:
            message = f"`--{name}` is not checked: its value is known only when it runs."
            self.submission.doubt(word.line, "variable-value", name, message)
            return None
        try:
            return parse(word.text)
        except ValueError as problem:
            fix = "No variable is expanded in an `#SBATCH` line." if "$" in word.text else ""
            message = f"`--{name}` cannot be {shown(word.text)}: {problem}."
            warning = word.line, Code.UNEXPANDED_VARIABLE  # which this error replaces
            self.submission.findings = [each for each in self.submission.findings if (each.line, each.code) != warning]
            self.submission.refuse(word.line, "bad-value", name, message, fix)
            return None

    def _nodes(self, name: str, text: str) -> list[str]:
        if "/" in text:
            message = f"`--{name}` is not checked: its nodes are in a file."
            self.submission.doubt(self.line(name), "nodes-in-file", name, message)
            return []
        return list(dict.fromkeys(expand(text)))

    def _gres(self, text: str) -> Gpus:
        gpus = []
        for item in [] if text.lower() == "none" else filter(None, text.split(",")):
            name, colon, rest = item.removeprefix("gres/").replace("=", ":").partition(":")
            if name == "gpu" and (rest or not colon):
                gpus.append(rest)
            elif name.lower().partition("/")[0] in ("gpu", "gpus", "gres") or not re.fullmatch(
                r"[^\W\d][\w./-]*", name
            ):
                raise ValueError("write `gpu:COUNT` or `gpu:TYPE:COUNT`, with `gpu` in lower case")
            else:
                self.other_resources.append(name)
        return _gpus(",".join(gpus), "gpu:") if gpus else {}

    def _combinations(self) -> None:
        submission, given = self.submission, self.submission.options
        if self.version and older(self.version, _PER_NODE_EXCLUSIVE_FROM) and self.gpus.keys() >= _PER_NODE:
            del self.gpus["gpus-per-node"]  # the controller joins the two, and the count that comes later holds
        shares = () if self.version and older(self.version, _SHARING_EXCLUSIVE_FROM) else ("exclusive", "oversubscribe")
        for rivals in (*_RIVALS, shares, self.gpus.keys() & _PER_NODE):
            if len(both := [name for name in given if name in rivals]) > 1:
                message = f"`--{both[0]}` and `--{both[1]}` exclude each other."
                submission.refuse(self.line(both[1]), "conflicting-options", both[1], message, "Remove one.")
        if not (
            submission.partial or submission.is_fragment or submission.findings
        ):  # otherwise, what seems to be missing may not be
            self._completeness()
        for name in (name for name in _NOT_IN_THE_INVENTORY if name in given):
            message = f"`--{name}` is not checked: the inventory cannot tell what it selects."
            submission.doubt(self.line(name), "not-in-inventory", name, message)

    def _completeness(self) -> None:
        refuse, given = self.submission.refuse, self.submission.options
        for name in ("mem-per-gpu", "cpus-per-gpu") if not (self.gpus or self.may_get_gpus) else ():
            if name in given:
                message = f"`--{name}` is given, but the job asks for no GPU."
                refuse(self.line(name), "needs-gpu", name, message, "Add `--gres=gpu:1`.")
        if "gpus-per-socket" in given and not {"sockets-per-node", "extra-node-info"} & set(given):
            message, fix = "`--gpus-per-socket` needs a number of sockets.", "Add `--sockets-per-node=1`."
            refuse(self.line("gpus-per-socket"), "needs-sockets", "gpus-per-socket", message, fix)
        fixed = self.nodes and self.nodes[0] == self.nodes[1]
        if "gpus-per-task" in self.gpus and not (self.tasks or fixed or "gpus" in self.gpus):
            message = "`--gpus-per-task` needs a number of tasks."
            refuse(self.line("gpus-per-task"), "needs-tasks", "gpus-per-task", message, "Add `--ntasks=1`.")
        for name in self.gpus.keys() & _PER_NODE if "gpus" in self.gpus else ():
            if sum(self.gpus["gpus"].values()) % sum(self.gpus[name].values()):
                message = f"`--gpus` is not a multiple of `--{name}`."
                refuse(self.line("gpus"), "not-a-multiple", name, message, "Keep one of the two.")
