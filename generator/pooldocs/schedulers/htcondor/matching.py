"""Works out which GPUs a submit file can get, and why each other GPU is refused."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding, errors
from pooldocs.base.wording import counted, listed
from pooldocs.languages.shell.commands import Command, commands_in
from pooldocs.languages.shell.scanner import Word
from pooldocs.pool.inventory import Gpu, Host, HostGroup, Pool
from pooldocs.schedulers.htcondor.ads import LEGACY, Ad, gpu_ad, memory_range, slot_ad
from pooldocs.schedulers.htcondor.submit_file import UNKNOWN, Submission, read_submit_file
from pooldocs.schedulers.htcondor.versions import has_shorthands, how_to_read_driver
from pooldocs.schedulers.protocol import Match

if TYPE_CHECKING:
    from pooldocs.schedulers.htcondor.conditions import Condition, JobConditions

_PER_HOST = {"Machine", "Name", "Id", "DeviceUuid", "GPUs_Id", "GPUs_DeviceUuid"}


def _value(name: str, ads: list[Ad]) -> str:
    most, least = ads[0].get(name, "not advertised"), ads[-1].get(name, "not advertised")
    if name in LEGACY and name not in ads[0]:
        return f"{name} is not advertised since HTCondor 9.8. Test `{name.removeprefix('CUDA')}` in `require_gpus`"
    if isinstance(most, int) and most != least:
        return f"{name} is a little less than the nominal {most + 1}"
    return f"{name} is {most}"


class _Matcher:
    def __init__(self, request: "JobConditions", pool: Pool, match: Match) -> None:
        self.request, self.pool, self.match = request, pool, match
        self.doubts: dict[tuple[int, str], list[str]] = {}
        self.objected: set[str] = set()  # the conditions that a refusal names
        self.unjudged_policies: dict[str, str] = {}  # by host, the clause of START that cannot be evaluated
        self.divided: dict[int, list[Gpu]] = {}
        # The inventory may have a short name where the pool has a full one, so take the request's spelling.
        literals = re.findall(r'"(?:slot\w*@)?([\w.-]+)"', " ".join(c.text for c in request.on_slot))
        self.machines = {host.name: name for name in literals if (host := pool.find_host(name))}

    def objection(self, conditions: list["Condition"], ads: list[Ad], host: Host) -> tuple["Condition", str] | None:
        """Return the first condition that refuses all `ads`, with the reason. If none does, note the doubtful ones."""
        doubted = []
        for condition in conditions:
            answers = {condition.holds(ad) for ad in ads}
            if answers == {False}:
                self.match.obstacles.setdefault("condition", condition.text)
                self.objected.add(condition.text)
                values = (_value(name, ads) for name in condition.names if name not in _PER_HOST)
                return condition, f"fails `{condition.text[:300]}`: {listed(values)}".removesuffix(": ")
            if answers != {True}:
                doubted.append(condition)
        for condition in doubted:
            self.doubts.setdefault((condition.line, condition.text), []).append(host.name)
        return None

    def gpu_refusal(self, gpu: Gpu, host: Host) -> str | None:
        ad = gpu_ad(gpu, self.pool)
        if not (objection := self.objection(self.request.on_gpu, memory_range(gpu, ad), host)):
            return None
        whole = ad | {"GlobalMemoryMb": ad.get("DeviceMemoryMb", ad["GlobalMemoryMb"])}
        if whole != ad and not self.objection(self.request.on_gpu, memory_range(gpu, whole)[:1], host):
            self.divided.setdefault(objection[0].line, []).append(gpu)
        return objection[1]

    def policy_refusal(self, alike: HostGroup, slot: Ad) -> str | None:
        from pooldocs.schedulers.htcondor.start_policy import judge_start  # which needs HTCondor's bindings

        admits, clause = judge_start(alike[0].start, self.request, slot) if alike[0].start else (True, "")
        if admits is None:
            self.unjudged_policies |= dict.fromkeys(alike.names, clause)
        return f"its START policy requires `{clause[:300]}`" if admits is False else None

    def judge(self, alike: HostGroup) -> None:
        """Judge the first host, and give the identical hosts the same answer."""
        host, wanted = alike[0], self.request.gpus
        slot = slot_ad(host, self.machines.get(host.name, host.name), self.pool)
        objection = self.objection(self.request.on_slot, [slot], host)
        refusal = objection[1] if objection else self.policy_refusal(alike, slot)
        if host.arch != self.pool.arch and not self.request.names_arch:
            refusal = f"its processors are {host.arch}, and `requirements` does not name `Arch`"
        if not wanted and refusal:
            self.match.refused.setdefault(refusal, []).extend(alike)
        refusals = [refusal or self.gpu_refusal(gpu, host) for gpu in host.cards] if wanted else []
        offered = refusals.count(None) * host.sharing.shares
        if offered < wanted:
            refusal = f"its host offers only {counted(offered, 'such GPU')}, and the job asks for {wanted}"
        if not refusal:
            self.match.hosts += alike.names
        for own, gpus in zip(refusals, alike.cards_by_position, strict=False):
            if reason := own or refusal:
                self.match.refused.setdefault(reason, []).extend(gpus)
            else:
                self.match.gpus += gpus

    def run(self) -> None:
        names = {name for condition in (*self.request.on_slot, *self.request.on_gpu) for name in condition.names}
        one_by_one = (HostGroup([host]) for host in self.pool.hosts)
        groups = list(one_by_one if names & _PER_HOST else self.pool.identical_hosts)
        for alike in groups:
            self.judge(alike)
        if not self.match.hosts:
            self.match.remarks += self.other_faults([alike[0] for alike in groups])
        self.warn()

    def other_faults(self, hosts: list[Host]) -> Iterator[str]:
        """Yield a sentence for each condition that nothing meets, and that an earlier condition has hidden."""
        slots = [slot_ad(host, self.machines.get(host.name, host.name), self.pool) for host in hosts]
        cards = [gpu for host in hosts for gpu in host.cards] if self.request.gpus else []
        gpus = [ad for gpu in cards for ad in memory_range(gpu, gpu_ad(gpu, self.pool))]
        for noun, conditions, ads in (("host", self.request.on_slot, slots), ("GPU", self.request.on_gpu, gpus)):
            for condition in conditions:
                if ads and condition.text not in self.objected and all(condition.holds(ad) is False for ad in ads):
                    yield f"Also, every {noun} fails `{condition.text[:300]}`."

    def warn(self) -> None:
        file, findings = self.request.file, self.match.findings
        unchecked = partial(Finding, Code.NOT_CHECKED, file, once=True, values={"pool": self.pool.name})
        for (line, text), hosts in self.doubts.items():
            if not re.fullmatch(r"(Cpus|Memory) >= \d+", text):  # optional in the inventory, and seldom the obstacle
                message = f"`{text[:300]}` is not checked on {listed(hosts)}: the inventory lacks the value."
                fix = "Run `pooldocs sync --write`."
                if re.search("(?i)version|driver", text) and not self.pool.hosts[hosts[0]].driver:
                    fix = how_to_read_driver(self.pool, hosts[0])
                findings.append(unchecked(line, message, fix, subject=text, kind="not-in-inventory"))
        if (reached := self.match.hosts) and self.unjudged_policies.keys() >= set(reached):
            clause = self.unjudged_policies[reached[0]][:300]
            message = f"This job is not checked against `{clause}` in the START policy of {listed(reached)}."
            fix = "It depends on a value that neither the submit file nor the inventory states."
            findings.append(unchecked(self.match.line, message, fix, subject=clause, kind="start-policy"))
        for line, gpus in self.divided.items():
            sizes = listed(f"{gpu.name} ({gpu.advertised_memory} of {gpu.memory})" for gpu in gpus)
            message = f"This compares with one share of a GPU's memory, and so refuses {sizes}."
            fix = "To ask by the whole GPU's memory, write `require_gpus = DeviceMemoryMb >= N`."
            models = ", ".join(dict.fromkeys(gpu.name for gpu in gpus))
            findings.append(Finding(Code.DIVIDED_MEMORY, file, line, message, fix, subject=models))
        shared = [gpu.host for gpu in self.match.gpus if gpu.sharing] if self.request.gpus > 1 else []
        if shared and (command := self.request.submission.get("request_gpus")):
            message = f"GPUs are shared on {listed(shared)}, so this job can get several shares of one GPU."
            fix = "Ask for one GPU, or have the job check that CUDA_VISIBLE_DEVICES holds different UUIDs."
            findings.append(Finding(Code.SAME_CARD_TWICE, file, command.line, message, fix, subject="request_gpus"))


def _inputs(submission: Submission) -> Iterator[tuple[str, int]]:
    """Yield the files that must be in the submit folder. With `initialdir`, that is only the executable."""
    transferred = submission.get("transfer_executable")
    names = [] if transferred and transferred.value.lower() == "false" else ["executable"]
    for name in names if submission.get("initialdir") else [*names, "input", "transfer_input_files"]:
        if command := submission.get(name):
            for path in map(str.strip, command.value.split(",")):
                if path and UNKNOWN not in path and "://" not in path and not path.startswith("/"):
                    yield path.removeprefix("./"), command.line


def _program(submission: Submission) -> list[Command]:
    if shell := submission.get("shell"):
        return commands_in(shell.value, shell.line)
    executable, arguments = submission.get("executable"), submission.get("arguments")
    if executable is None:
        return []
    words = arguments.value.strip('"').replace("'", "").split() if arguments else []
    return [Command([Word(word, executable.line) for word in (executable.value, *words)])]


def _image(submission: Submission) -> Word | None:
    for name in ("container_image", "docker_image", "SingularityImage"):
        if command := submission.get(name):
            return Word(command.value.strip('"').replace(UNKNOWN, "$"), command.line)  # `$ENV(HOME)` is `$HOME`
    return None


def _doubts_about(image: Word | None, file: str, pool: Pool) -> Iterator[Finding]:
    """Report an image as not checked, unless an environment shows that the pool runs containers."""
    if image and not any(env.launch.kind == "image" for env in pool.environments):
        message = f"`{image.text[:200]}` is not checked: the inventory does not know which workers run containers."
        fix = "If all do, list an environment with an `image`."
        yield Finding(Code.NOT_CHECKED, file, image.line, message, fix, subject=image.text, kind="image")


def _missing_lines(submission: Submission, file: str, pool: Pool) -> Iterator[Finding]:
    for line in pool.job_lines:
        name = line.partition("=")[0].strip()
        if not submission.get(name):
            message = f"Every job on pool {pool.name} needs `{line}`."
            fix = "Add it, or `{{ job_lines }}`, above `queue`."
            yield Finding(Code.MISSING_JOB_LINE, file, submission.line, message, fix, subject=name)


def _inherits(submission: Submission) -> bool:
    getenv = submission.get("getenv")
    return getenv is not None and bool({"true", "*", "path"} & set(re.split(r"[\s,]+", getenv.value.lower())))


def match(text: str, file: str, pool: Pool, first_line: int = 1) -> list[Match]:
    submissions, findings = read_submit_file(text, file, first_line)
    try:
        from pooldocs.schedulers.htcondor.conditions import JobConditions
    except ImportError:
        message = f"Requests to pool {pool.name} are not checked: HTCondor's Python bindings are missing."
        fix = "They exist for Linux only. Run `pooldocs check` there."
        missing = Finding(Code.NO_BINDINGS, pool.file, pool.lines[""], message, fix, subject=pool.name)
        return [Match(findings=[*findings, missing], jobs=0)]
    matches = []
    for submission in submissions:
        request = JobConditions(submission, file, has_shorthands(pool))
        line = next((condition.line for condition in (*request.on_gpu, *request.on_slot[::-1])), submission.line)
        found = Match(line, request.gpus > 0, files=dict(_inputs(submission)), jobs=submission.jobs, request=submission)
        image = _image(submission)
        found.program, found.inherits = _program(submission), _inherits(submission)
        found.image, found.summary = image.text if image else None, request.summary
        found.findings += [*findings, *request.findings, *_doubts_about(image, file, pool)]
        found.findings += _missing_lines(submission, file, pool)
        if not errors(found.findings):
            _Matcher(request, pool, found).run()
        matches.append(found)
    return matches or [Match(findings=findings)]
