"""Says why a partition refuses a request, by the rules and limits of the partition and of the job's QOS."""

from dataclasses import replace

from pooldocs.base.wording import listed
from pooldocs.pool.inventory import Limit, Limits, Partition, Pool, Qos
from pooldocs.schedulers.slurm.limit_checks import broken_limit, limits_of
from pooldocs.schedulers.slurm.needs import Needs
from pooldocs.schedulers.slurm.nodes import job_options
from pooldocs.schedulers.slurm.options import shown
from pooldocs.schedulers.slurm.request import GPU_OPTIONS, MEMORY_OPTIONS
from pooldocs.schedulers.slurm.routes import Route

_NO_QOS: list[Qos | None] = [None]
_ENFORCED = (Limit("max_time"), Limit("max_nodes"))  # under EnforcePartLimits=ALL


class Policy:
    """Judges one request. In its methods, a partition is None if the inventory names no partitions.

    The reader of an example in a plain page may have a partition, QOS or account that ordinary users lack."""

    def __init__(self, needs: Needs, pool: Pool) -> None:
        self.needs, self.request, self.pool = needs, needs.request, pool
        self.submission, self.given = needs.request.submission, needs.request.submission.options

    def certain_qos(self, partition: Partition | None) -> list[Qos]:
        """Return the QOS that the job names or gets by default. The list is empty if that cannot be told."""
        default = self.pool.default_qos_in(partition)
        if default and partition and partition.forced_qos:
            return [default]
        if "qos" in self.given:
            return [self.pool.find_qos(name) or Qos(name) for name in self.request.qos]
        is_anyones = self.submission.is_whole and (not partition or partition.members)
        return [default] if is_anyones and default and not self.relies_on_filter(partition) else []

    def relies_on_filter(self, partition: Partition | None) -> bool:
        """Return whether the job needs another QOS than the default, and the submit filter may give it one."""
        may_choose = "qos" in (*self.pool.filter_chooses, *(partition.filter_chooses if partition else ()))
        default = self.pool.default_qos_in(partition)
        return bool(may_choose and "qos" not in self.given and default and self._qos_refusal(partition, default))

    def _qos_refusal(self, partition: Partition | None, qos: Qos | None) -> str | None:
        is_default = "qos" not in self.given and qos == self.pool.default_qos_in(partition)
        whose = f"the default QOS, {qos}" if is_default else f"QOS {qos}"
        if qos and not (qos.members or (self.submission.is_example and "qos" in self.given)):
            return f"ordinary users do not have {whose}"
        if qos and partition and not partition.admits_qos(qos.name):
            others = listed((f"`--qos={each}`" for each in self.pool.possible_qos(partition)), "or")
            return f"partition {partition} does not admit {whose}" + (f". It takes {others}" if others else "")
        needed = self.own_job_lines(partition, qos).get("account")
        if needed and self.submission.is_whole and "account" not in self.given and not self.submission.is_example:
            return f"a job in {route_in_words(partition, qos)} needs `--account={needed}`"
        return self._broken_limit(partition, qos)

    def own_job_lines(self, partition: Partition | None, qos: Qos | None) -> dict[str, str]:
        """Return the options that the partition and the QOS add to those of the pool."""
        everywhere = job_options(self.pool).options
        given = Route(self.pool, partition, qos).given
        return {name: word.text for name, word in given.items() if name not in everywhere}

    def _broken_limit(self, partition: Partition | None, qos: Qos | None) -> str | None:
        return broken_limit(self.needs, partition, qos, may_spread="nodes" not in self.given)

    def refusals_by_qos(self, partition: Partition | None) -> dict[Qos | None, str | None]:
        """Return each QOS that the job may have there, with the reason why it would not start."""
        certain = self.certain_qos(partition)
        if self.submission.is_example and not certain:
            admitted = [qos for qos in self.pool.qos if not partition or partition.admits_qos(qos.name)]
            return {qos: self._broken_limit(partition, qos) for qos in admitted or _NO_QOS}
        possible = certain or self.pool.possible_qos(partition)
        return {qos: self._qos_refusal(partition, qos) for qos in possible or _NO_QOS}

    def admitted_qos(self, partition: Partition | None) -> list[Qos | None]:
        return [qos for qos, refusal in self.refusals_by_qos(partition).items() if not refusal]

    def lacking_options(self, required: tuple[str, ...]) -> list[str]:
        """Return the required options that the request lacks. An account has a finding of its own."""

        def is_given(name: str) -> bool:
            alike = next((options for options in (GPU_OPTIONS, MEMORY_OPTIONS) if name in options), (name,))
            return name == "account" or bool(set(alike) & set(self.given))

        return [name for name in required if self.submission.is_whole and not is_given(name)]

    def is_wrong_kind_for(self, partition: Partition) -> bool:
        """Tell whether the job is interactive where only batch jobs are taken, or the reverse."""
        return self.submission.is_whole and partition.refuses_kind(self.submission.program != "sbatch")

    def _why_closed(self, partition: Partition) -> str | None:
        account = self.given.get("account")
        if account and account.known and not partition.admits_account(account.text):
            only = f". It is for {listed(partition.accounts, 'or')}" if partition.accounts else ""
            return f"does not admit the account {shown(account.text)}{only}"
        if lacking := self.lacking_options(partition.required_options):
            return f"refuses a job without `--{lacking[0]}`"
        if self.is_wrong_kind_for(partition) and "qos" not in self.given:
            return f"takes only {partition.only} jobs"
        has_way_in = partition.members or self.submission.is_example
        has_reservation = not partition.needs_reservation or "reservation" in self.given or not self.submission.is_whole
        if partition.state != "up" or not has_way_in:
            return partition.why_closed
        return None if has_reservation else "takes only jobs with a reservation"

    def refusal(self, partition: Partition | None) -> str | None:
        """Return why the job cannot run in this partition, whatever its nodes are."""
        if partition and (reason := self._why_closed(partition)):
            return f"partition {partition} {reason}"
        refusals = list(self.refusals_by_qos(partition).values())
        return refusals[0] if all(refusals) else None

    def refusal_of_list(self, partitions: list[Partition]) -> str | None:
        """Return why Slurm refuses a job that names these partitions, where it must keep to the rules of each."""
        for partition in partitions if self.pool.enforce_part_limits == "all" and len(partitions) > 1 else ():
            enforced = replace(partition, limits={key: n for key, n in partition.limits.items() if key in _ENFORCED})
            others = (qos for qos in self.certain_qos(partition) if not partition.admits_qos(qos.name))
            why = self._broken_limit(enforced, None)
            if why := why or next((f"partition {partition} does not admit QOS {qos}" for qos in others), None):
                return f"{why}. This cluster holds a job to every partition that it names"
        return None

    def only_qos(self, partition: Partition | None) -> Qos | None:
        """Return the QOS of the job there, if only one admits it."""
        admitted = self.admitted_qos(partition)
        return admitted[0] if len(admitted) == 1 else None

    def limits(self, partition: Partition | None) -> Limits:
        """Return the limits of the job there. Where its QOS is not certain, only the partition's are."""
        return limits_of(partition, self.only_qos(partition))


def route_in_words(partition: Partition | None, qos: Qos | None) -> str:
    names = [f"partition {partition}"] if partition else []
    return " with ".join([*names, *([f"QOS {qos}"] if qos and qos.job_lines else [])])
