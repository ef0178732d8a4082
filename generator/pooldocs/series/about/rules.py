"""What the pool's page says about a cluster's partitions, QOS and submit filter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pooldocs.base.wording import as_sentence, listed
from pooldocs.pool.inventory import Limit, Limits, Partition, Pool, Qos
from pooldocs.pool.inventory.limit_wording import described, memory_rules
from pooldocs.pool.inventory.values import UNLIMITED, Minutes
from pooldocs.schedulers import traits_of
from pooldocs.tutorial.fragments import Fragment, in_a_row, markup, with_code

_IN_COLUMNS = (Limit("max_time"), Limit("max_gpus"))


@dataclass(frozen=True)
class RuleRow:
    """One partition or QOS. A column that is empty in every row is None."""

    name: Fragment
    max_time: str | None
    max_gpus: object
    qos: Fragment | None
    other: Fragment | None


def _in_sentences(limits: Limits) -> Iterator[str]:
    if most := described(limits):
        yield f"at most {most}"
    if least := described(limits, minimums=True):
        yield f"at least {least}"


def _other_rules(owner: Partition | Qos) -> str:
    rules = list(_in_sentences({limit: value for limit, value in owner.limits.items() if limit not in _IN_COLUMNS}))
    rules += memory_rules(owner.limits)
    if owner.job_lines:
        rules.append(f"a job needs {listed(f'`{line}`' for line in owner.job_lines)}")
    if isinstance(owner, Partition):
        if owner.only:
            rules.append(f"only for {owner.only} jobs")
        if owner.required_options:
            rules.append(f"a job must give {listed(f'`--{name}`' for name in owner.required_options)}")
        for qos, limits in owner.with_qos.items():
            lifted = [f"no `{limit.key}`" for limit, value in limits.items() if value >= UNLIMITED]
            rules.append(f"with QOS `{qos}` instead: {', '.join([*_in_sentences(limits), *lifted]) or 'no minimum'}")
        for whom, names in (("account", owner.accounts), ("group", owner.groups)):
            rules += [f"only for the {whom} {listed((f'`{name}`' for name in names), 'or')}"] if names else []
    return " ".join(f"{as_sentence(rule)}." for rule in rules)


def _gpus(most: int | None) -> object:
    return "no limit known" if most is None else "no limit" if most >= UNLIMITED else most or "none"


@dataclass(frozen=True)
class Rules:
    pool: Pool

    def _most(self, owner: Partition | Qos, limit: Limit) -> int | None:
        """Return a limit. A partition's is the highest that a job can reach there with any of its QOS."""
        own = owner.limits.get(limit)
        if not isinstance(owner, Partition):
            return own
        reached = [owner.limits_with(qos).get(limit, UNLIMITED) for qos in self.pool.possible_qos(owner)]
        return max(reached) if reached and max(reached) < (UNLIMITED if own is None else own) else own

    def _admitted(self, owner: Partition | Qos) -> Fragment | None:
        if not isinstance(owner, Partition):
            return None
        names = [qos.name for qos in self.pool.possible_qos(owner)]
        if owner.default_qos and len(names) > 1:
            return markup("`{}` (the default here) or {}", names[0], in_a_row(names[1:], "`{}`", "or"))
        if not (owner.qos or owner.denied_qos or owner.forced_qos):
            return None
        return in_a_row(names, "`{}`", "or") if names else markup("not known")

    def rows(self, owners: Sequence[Partition | Qos]) -> list[RuleRow]:
        unknown_time = "no limit known" if owners and isinstance(owners[0], Qos) else "not known"
        has_times, has_counts = (any(limit in each.limits for each in owners) for limit in _IN_COLUMNS)
        has_qos, has_others = any(map(self._admitted, owners)), any(map(_other_rules, owners))
        return [
            RuleRow(
                markup("`{}` (the default)" if each.default else "`{}`", each.name),
                (Minutes(time).in_words if time else unknown_time) if has_times else None,
                _gpus(gpus) if has_counts else None,
                (self._admitted(each) or markup("any")) if has_qos else None,
                with_code(_other_rules(each) or "none known") if has_others else None,
            )
            for each in owners
            for time, gpus in [(self._most(each, limit) for limit in _IN_COLUMNS)]
        ]

    @property
    def partitions(self) -> list[RuleRow]:
        """The open partitions, if the inventory has more than the name of any of them."""
        partitions = self.pool.usable_partitions
        rows = self.rows(partitions)
        has_rules = any(row.max_time or row.max_gpus or row.qos or row.other for row in rows)
        return rows if has_rules or any(partition.default for partition in partitions) else []

    @property
    def usable_qos(self) -> list[Qos]:
        """Each QOS that an ordinary user can have in an open partition."""
        usable = {
            qos for partition in self.pool.usable_partitions or (None,) for qos in self.pool.possible_qos(partition)
        }
        return [qos for qos in self.pool.qos if qos in usable]

    @property
    def qos(self) -> list[RuleRow]:
        """The usable QOS, if any of them has a rule."""
        ours = self.usable_qos
        return self.rows(ours) if any(qos.limits or qos.job_lines for qos in ours) else []

    @property
    def names_accounts(self) -> bool:
        """Whether the jobs of some partition or QOS name an account of their own."""
        return traits_of(self.pool).names_accounts

    @property
    def required(self) -> Fragment | None:
        names = [f"--{name}" for name in self.pool.required_options if name != "account"]
        return in_a_row(names, "`{}`", "or") if names else None
