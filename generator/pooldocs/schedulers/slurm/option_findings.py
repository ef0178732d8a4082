"""Reports the options of a request that no partition would take, such as unknown names and missing job lines."""

from collections.abc import Collection, Iterable, Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.wording import as_sentence, listed, slug, suggestion
from pooldocs.pool import catalog
from pooldocs.pool.inventory.hardware import FOR_OWNERS
from pooldocs.schedulers.slurm.nodes import find_node, job_options, known_features, needs_account, stated_values
from pooldocs.schedulers.slurm.options import options_of, shown
from pooldocs.schedulers.slurm.policy import Policy
from pooldocs.schedulers.slurm.request import LOG_OPTIONS
from pooldocs.schedulers.slurm.routes import Route

ASK_THE_CLUSTER = "`pooldocs check --ask` puts the request to the cluster."
_SYNC = "Run `pooldocs sync --write`."


class OptionFindings:
    """Makes the findings about one request. Each is placed at the line of the option that it is about."""

    def __init__(self, policy: Policy) -> None:
        self.policy, self.pool, self.request = policy, policy.pool, policy.request
        self.submission, self.given = policy.submission, policy.given

    def finding(
        self, code: Code, option: str, kind: str, message: str, fix: str, subject: str = "", **values: str
    ) -> Finding:
        """Return a finding at the option's line. Its subject is the option, unless another is given."""
        place, once = (self.submission.file, self.request.line(option)), code == Code.NOT_CHECKED
        values |= {"pool": self.pool.name, "option": option}
        return Finding(code, *place, message, fix, subject=subject or option, kind=kind, values=values, once=once)

    def unchecked(self, option: str, why: str, fix: str, kind: str = "not-in-inventory") -> Finding:
        return self.finding(Code.NOT_CHECKED, option, kind, f"`--{option}` is not checked: {why}.", fix)

    def partitions_with_gpus(self) -> list[str]:
        return sorted({name for alike in self.pool.identical_hosts if alike[0].cards for name in alike[0].partitions})

    def _types_in_own_partitions(self) -> list[str]:
        asked = set(self.request.partitions)
        hosts = (alike[0] for alike in self.pool.identical_hosts if asked.intersection(alike[0].partitions))
        return [gpu.gres for host in hosts for gpu in host.cards if gpu.gres]

    def _closed(self, noun: str, known: Collection[str]) -> set[str]:
        """Return the names that ordinary users cannot ask for."""
        if noun == "GPU type":
            return set(known) - {kind.gpu.gres for kind in self.pool.kinds if kind.gpu.exclude != FOR_OWNERS}
        return self.pool.restricted(noun.lower())

    def _unknown_name(self, option: str, noun: str, name: str, known: Collection[str]) -> Finding:
        plural = "names" if noun == "QOS" else f"{noun}s"
        is_a_real_gpu = noun == "GPU type" and catalog.designation_of(name)
        closed = self._closed(noun, known)
        advice = suggestion(name, known, plural, closed)
        if is_a_real_gpu:
            advice = _types_in_place_of(name, known, self._types_in_own_partitions(), closed)
        if noun == "partition" and self.request.gpus and (with_gpus := self.partitions_with_gpus()):
            advice = suggestion(name, with_gpus, "partitions with GPUs", closed)
        retired = {"partition": self.pool.retired.partitions, "QOS": self.pool.retired.qos}.get(noun, ())
        message = f"Pool {self.pool.name} has no {noun} {shown(name)}{' any more' * (name in retired)}. {advice}"
        kind = f"unknown-{slug(noun)}"
        if noun == "GPU type" and (same := next((each for each in known if each.lower() == name.lower()), None)):
            fix = (
                f"Slurm compares GPU types with their letter case, so write `{same}`.\n"
                f"If the cluster does take {shown(name)}, correct the inventory with `pooldocs sync --write`."
                " If a submit filter converts the name, put this finding in a baseline."
            )
            return self.finding(Code.NO_MATCH, option, kind, message, fix, name, listed_as=same)
        return self.finding(Code.NO_MATCH, option, kind, message, "", name)

    def _first_unknown(self, option: str, noun: str, names: Iterable[str], known: Collection[str]) -> Iterator[Finding]:
        if (name := next((name for name in names if name not in known), None)) is not None:
            yield self._unknown_name(option, noun, name, known)

    def _places(self) -> Iterator[Finding]:
        """Yield a finding for each option that names a partition, a GPU type or a node which the pool lacks."""
        pool, request = self.pool, self.request
        if pool.partitions:
            yield from self._first_unknown("partition", "partition", request.partitions, pool.partitions.by_name)
        elif request.partitions:
            yield self.unchecked("partition", "the inventory lists no partitions", _SYNC)
        types = [kind.gpu.gres for kind in pool.kinds if kind.gpu.gres]
        for option, gpus in request.gpus.items():
            yield from self._first_unknown(option, "GPU type", filter(None, gpus), types)
        for option, names in (("nodelist", request.nodelist), ("exclude", request.exclude)):
            strangers = (name for name in names if not find_node(pool, name))
            yield from self._first_unknown(option, "node", strangers, pool.hosts.by_name)

    def _qos(self) -> Iterator[Finding]:
        pool = self.pool
        known = [*pool.qos.by_name, *stated_values(pool, "qos"), *(name for p in pool.partitions for name in p.qos)]
        unknown = [name for name in self.request.qos if name.lower() not in map(str.lower, known)]
        if unknown and pool.qos:
            yield self._unknown_name("qos", "QOS", unknown[0], known)
        elif unknown:
            fix = "Add `qos:` to the pool, from `sacctmgr show qos`."
            yield self.unchecked("qos", f"the inventory lists no QOS for pool {pool.name}", fix)

    def _features(self) -> Iterator[Finding]:
        constraint, pool = self.request.constraint, self.pool
        if constraint is None:
            return
        known = known_features(pool)
        if not known:
            yield self.unchecked("constraint", f"the inventory lists no features for pool {pool.name}", _SYNC)
        elif name := next((name for name in constraint.features if name not in known), None):
            yield self._unknown_name("constraint", "feature", name, known)
        elif not constraint.is_for_each_node:
            fix = "Try `sbatch --test-only`."
            yield self.unchecked("constraint", "it has counts or square brackets", fix, "counts")

    def _stated_accounts(self) -> set[str]:
        """Return the accounts that the job lines of the pool, and of the job's own partition and QOS, name."""
        asked = [self.pool.partitions.by_name.get(name) for name in self.request.partitions]
        routes = (
            Route(self.pool, each, qos) for each in asked or [None] for qos in [None, *self.policy.certain_qos(each)]
        )
        return {route.given["account"].text for route in routes if "account" in route.given}

    def _account(self) -> Iterator[Finding]:
        given = self.given.get("account")
        if given and given.known and given.text not in self._stated_accounts():
            fix = "Each user has accounts of their own, so a page should not name one."
            yield self.unchecked("account", "the inventory does not say who has it", fix)
        elif not (given or self.submission.partial) and needs_account(self.pool):
            message = f"Pool {self.pool.name} refuses a job that names no account."
            fix = 'Give `--account`, or set SBATCH_ACCOUNT first, as {% include "slurm/account.md" %} shows a reader.'
            yield self.finding(Code.NO_ACCOUNT, "account", "", message, fix)

    def missing(self, lines: dict[str, str], where: str, fix: str) -> Iterator[Finding]:
        """Yield a finding for each of these job lines that the request lacks."""
        for name, value in lines.items():
            is_possible = name in options_of(self.submission.program) and name not in LOG_OPTIONS
            if is_possible and name not in self.given and not self.submission.partial:
                option = f"--{name}={value}".removesuffix("=")
                yield self.finding(Code.MISSING_JOB_LINE, name, "", f"Every job {where} needs `{option}`.", fix)

    def _missing_lines(self) -> Iterator[Finding]:
        lines = {name: word.text for name, word in job_options(self.pool).options.items()}
        return self.missing(lines, f"on pool {self.pool.name}", "Add it, or `{{ job_lines }}`.")

    def _refused(self, option: str, kind: str, what: str, fix: str) -> Finding:
        return self.finding(Code.NO_MATCH, option, kind, f"Pool {self.pool.name} refuses {what}.", fix)

    def _filter(self) -> Iterator[Finding]:
        pool = self.pool
        for name in (name for name in self.given if name in pool.refused_options):
            reason = pool.refused_options[name].rstrip(".")
            fix = f"{as_sentence(reason)}." if reason else "Remove it."
            yield self._refused(name, "refused-option", f"a job with `--{name}`", fix)
        for name in self.policy.lacking_options(pool.required_options):
            yield self._refused(name, "required-option", f"a job without `--{name}`", "Add it.")
        for name, gpus in self.request.gpus.items() if pool.gpu_type == "required" else ():
            if None in gpus:
                fix = "Name the type, as in `--gres=gpu:TYPE:1`."
                yield self._refused(name, "untyped-gpus", "a request for GPUs without their type", fix)
        if pool.max_array_size is not None and "array" in self.given and self.request.last_index >= pool.max_array_size:
            fix = f"Keep the indexes below {pool.max_array_size:,}."
            yield self._refused("array", "array-size", "an array with so high an index", fix)

    def mistakes(self) -> Iterator[Finding]:
        for check in (self._places, self._qos, self._features, self._account, self._missing_lines, self._filter):
            yield from check()


def _types_in_place_of(
    name: str, known: Collection[str], within_reach: Collection[str], closed: Collection[str]
) -> str:
    """Suggest only longer or shorter names of the same GPU. `v100` is no misspelling of `mi100`."""
    alike = [each for each in known if each.lower() in name.lower() or name.lower() in each.lower()]
    reachable = [each for each in alike if each in within_reach]
    variants = [f"`{each}`" for each in reachable or alike]
    return f"Did you mean {listed(variants, 'or', most=4)}?" if variants else suggestion("", known, "GPU types", closed)
