"""Reports what the inventory leaves open about a job that no known rule refuses."""

from collections.abc import Iterator

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.wording import listed
from pooldocs.pool.inventory import Limit, Limits, Partition, Qos
from pooldocs.schedulers.slurm.limit_checks import limits_of
from pooldocs.schedulers.slurm.option_findings import ASK_THE_CLUSTER, OptionFindings
from pooldocs.schedulers.slurm.options import shown
from pooldocs.schedulers.slurm.policy import route_in_words
from pooldocs.schedulers.slurm.routes import knows_its_users

_SHORT = 60  # minutes, which any partition is taken to allow


class Doubts:
    """The doubts about one request. In its methods, a partition is None if the inventory names no partitions."""

    def __init__(self, findings: OptionFindings) -> None:
        self.findings, self.policy, self.pool = findings, findings.policy, findings.pool
        self.needs, self.submission, self.given = self.policy.needs, findings.submission, findings.given

    def _doubt(self, option: str, kind: str, message: str, fix: str, **values: str) -> Finding:
        return self.findings.finding(Code.NOT_CHECKED, option, kind, message, fix, **values)

    def about_filter(self, option: str) -> Finding:
        """Return the finding for a job whose partition or QOS the submit filter must choose."""
        noun = "QOS" if option == "qos" else option
        message = f"This job starts only if the submit filter gives it a fitting {noun}."
        fix = f"Name one with `--{option}`, or submit the job with `pooldocs test --live`."
        return self._doubt(option, "filter-chooses", message, fix)

    def _about_time(self, reached: list[Partition | None]) -> Iterator[Finding]:
        time = self.needs.request.time
        if "time-min" in self.given:
            yield self.findings.unchecked(
                "time-min", "whether it excuses a longer `--time` is the cluster's choice", ""
            )
        limits = (limits_of(partition, qos) for partition in reached for qos in self.policy.admitted_qos(partition))
        if time and time > _SHORT and not any(Limit("max_time") in each for each in limits):
            where = f"partition {listed(reached, 'or')}" if any(reached) else f"pool {self.pool.name}"
            message = f"`--time` is not checked: the inventory has no time limit for {where}."
            fix = "Give it a `max_time` under `partitions`, or run `pooldocs sync --write`."
            yield self._doubt("time", "no-time-limit", message, fix, partition=reached[0].name if reached[0] else "")

    def _about_defaults(self, partition: Partition | None) -> Iterator[Finding]:
        """Yield the doubts about the QOS and the account that a job gets if it names none."""
        lists_qos = partition and (partition.qos or partition.denied_qos)
        depends_on_qos = lists_qos or any(self.policy.refusals_by_qos(partition).values())
        if depends_on_qos and "qos" not in self.given and not self.pool.default_qos_in(partition):
            message = "Whether this job can start depends on the user's default QOS, which the inventory does not give."
            admitted = (f"`--qos={qos}`" for qos in self.policy.admitted_qos(partition) if qos)
            fix = (
                f"Add {listed(admitted, 'or', most=4) or '`--qos`'} to the job. "
                "Or run `pooldocs sync --write` on the cluster, which marks your users' QOS with `default: true`."
            )
            yield self._doubt("partition", "default-qos", message, fix)
        if self.policy.relies_on_filter(partition):
            yield self.about_filter("qos")
        if partition and partition.denied_accounts and "account" not in self.given and not knows_its_users(self.pool):
            denied = listed(partition.denied_accounts, "or")
            message = f"This job never starts in partition {partition} if the user's default account is {denied}."
            fix = "Run `pooldocs sync --write` on the cluster as an ordinary user, which reads their accounts."
            yield self._doubt("partition", "default-account", message, fix, partition=partition.name)

    def _about_unchecked_rules(self, partition: Partition | None, qos: Qos | None) -> Iterator[Finding]:
        for noun, owner in (("partition", partition), ("QOS", qos)):
            for rule in owner.unchecked_rules if owner else ():
                if self.needs.request.gpus or "gres/gpu" not in rule or "," in rule:
                    message = f"This job is not checked against the rule {shown(rule)} of {noun} {owner}."
                    values = {noun.lower(): str(owner)}
                    yield self._doubt("partition", "unchecked-rule", message, ASK_THE_CLUSTER, subject=rule, **values)

    def _about_size(self, partition: Partition | None, limits: Limits) -> Iterator[Finding]:
        if "nodes" not in self.given and self.needs.fewest < limits.get(Limit("min_nodes"), 0):
            message = f"A job here needs {limits[Limit('min_nodes')]} nodes, and this one does not ask for them."
            fix = "Slurm may give it more nodes. Add `--nodes`."
            yield self._doubt("partition", "min-nodes", message, fix, partition=str(partition))
        hosts = (alike[0] for alike in self.pool.identical_hosts if partition and partition.name in alike[0].partitions)
        fitting = [host for host in hosts if not self.needs.shortfall(host, False, limits)]
        if fitting and all(self.needs.lacks_default_memory(host, limits) for host in fitting):
            message = "Some releases of Slurm want the default memory for each GPU even so, and no node has that much."
            yield self._doubt("mem", "default-memory", message, "Ask for memory with `--mem-per-gpu`.")
        cpus = self.needs.amounts(limits)[Limit("max_cpus_per_node")]
        is_over_half = fitting and all(host.cpus and 2 * cpus > host.cpus for host in fitting)
        for option, value in (("hint", "nomultithread"), ("threads-per-core", "1")) if is_over_half else ():
            if option in self.given and self.given[option].text == value and not self.submission.is_example:
                why = "the inventory does not say how many of a node's CPUs are cores"
                yield self.findings.unchecked(option, why, ASK_THE_CLUSTER)

    def _in_partition(self, partition: Partition | None) -> Iterator[Finding]:
        qos = self.policy.only_qos(partition)
        limits = limits_of(partition, qos)
        if self.submission.is_whole:
            yield from self._about_defaults(partition)
        yield from self._about_unchecked_rules(partition, qos)
        yield from self._about_size(partition, limits)
        if partition and self.policy.is_wrong_kind_for(partition):
            message = f"Partition {partition} takes only {partition.only} jobs, unless this QOS makes an exception."
            yield self._doubt("qos", "job-kind", message, ASK_THE_CLUSTER, partition=partition.name)
        counts_whole_nodes = any(key.startswith(("max_cpus", "max_gpus")) for key, _ in limits)
        if "exclusive" in self.given and counts_whole_nodes:
            yield self.findings.unchecked(
                "exclusive", "a whole node may be more than the limits allow", ASK_THE_CLUSTER
            )
        own_lines = self.policy.own_job_lines(partition, qos)
        yield from self.findings.missing(own_lines, f"in {route_in_words(partition, qos)}", "Add it.")

    def in_any_of(self, reached: list[Partition | None]) -> Iterator[Finding]:
        """Yield what is still open about a job that has nodes in these partitions. One without doubts settles it."""
        if reached:
            yield from self._about_time(reached)
            yield from min((list(self._in_partition(partition)) for partition in reached), key=len)
