"""What the user who runs sync may use: their accounts, the QOS of each, and the partitions that admit them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from pooldocs.pool.inventory import values
from pooldocs.pool.inventory.rules import Limit
from pooldocs.schedulers.observation import optional
from pooldocs.schedulers.slurm import limit_precedence
from pooldocs.schedulers.slurm.output_values import words_in
from pooldocs.schedulers.slurm.settings import Fields, SlurmSettings

_USUAL_QOS = "normal"
_DISTINCT = 5  # letters. A shorter name is also a part of many words that have nothing to do with the user.


@dataclass(frozen=True)
class Way:
    """An account and a QOS with which the user's job can start in a partition."""

    partition: str
    account: str
    qos: str
    has_gpus: bool


class UserAccess:
    def __init__(self, settings: SlurmSettings) -> None:
        self.settings = settings
        cluster = settings.config.get("ClusterName", "").lower()
        rows = [row for row in settings.associations if not cluster or row.get("Cluster", cluster).lower() == cluster]
        is_clear = len({row.get("Cluster") for row in rows} - {None}) <= 1 and all("User" in row for row in rows)
        self.rows = rows if is_clear else []
        self.account_rows = {row["Account"]: row for row in self.rows if not row["User"]}
        named = {row["User"] for row in settings.users} or {row["User"] for row in self.rows} - {"", "root"}
        self.name = settings.user or (named.pop() if len(named) == 1 else "")
        self.user = next((row for row in settings.users if row["User"].lower() == self.name.lower()), {})

    @cached_property
    def is_ordinary(self) -> bool:
        """Tell whether the output is about one user, who is neither root nor an administrator of Slurm."""
        slurm_user = self.settings.config.get("SlurmUser", "").partition("(")[0]
        return self.name not in ("", "root", slurm_user) and not words_in(self.user.get("Admin"))

    def is_personal(self, name: str) -> bool:
        """Tell whether a name contains the user's own name, and so must not be stored."""
        if self.name in ("", "root") or name == _USUAL_QOS:
            return False
        own = re.escape(self.name.partition("@")[0])
        return bool(re.search(own if len(own) >= _DISTINCT else f"(?<![a-z]){own}|{own}(?![a-z])", name, re.IGNORECASE))

    def can_store(self, name: str) -> bool:
        return bool(optional(values.label, name)) and not self.is_personal(name)

    @cached_property
    def _own_rows(self) -> dict[tuple[str, str], Fields]:
        """Return the user's associations, by account and partition."""
        rows = (row for row in self.rows if self.is_ordinary and row["User"].lower() == self.name.lower())
        return {(row["Account"], row.get("Partition", "").lower()): row for row in rows}

    def _lineage(self, account: str) -> list[str]:
        """Return the account and those above it."""
        names = [account]
        while (parent := self.account_rows.get(names[-1], {}).get("ParentName")) and parent not in names:
            names.append(parent)
        return names if "root" in names else [*names, "root"]

    @cached_property
    def _subaccounts(self) -> dict[str, list[str]]:
        below: dict[str, list[str]] = {}
        for account in {*self.account_rows, *(account for account, _ in self._own_rows)}:
            for parent in self._lineage(account):
                below.setdefault(parent, []).append(account)
        return below

    def with_subaccounts(self, accounts: tuple[str, ...]) -> tuple[str, ...]:
        """Return a partition's list of accounts, with all those that it covers."""
        if not (accounts and self.settings.has_subaccounts):
            return accounts
        listed = {name.lower() for name in accounts}
        return (*accounts, *sorted({name for parent in listed for name in self._subaccounts.get(parent, ())} - listed))

    def associations(self, account: str, partition: str) -> list[Fields]:
        """Return the association that a job gets, and then those above it. Nothing if the user has none."""
        own = self._own_rows.get((account, partition.lower())) or self._own_rows.get((account, ""))
        above = (self.account_rows[name] for name in self._lineage(account) if name in self.account_rows)
        return [own, *above] if own else []

    def default_qos(self, account: str, partition: str) -> str | None:
        """Return the QOS of a job that names none, or None if the output does not tell."""
        own = next(iter(self.associations(account, partition)), {})
        if len(held := words_in(own.get("QOS"))) == 1 and not own.get("Def QOS"):
            return held[0]
        if "Def QOS" not in own:
            return None
        return own["Def QOS"] or self.account_rows.get("root", {}).get("Def QOS") or _USUAL_QOS

    def _admits(self, partition: Fields, kind: str, names: list[str]) -> bool:
        allowed, denied = (
            {name.lower() for name in self.settings.names(partition, side + kind)} for side in ("Allow", "Deny")
        )
        return bool(allowed.intersection(names)) if allowed else not denied.intersection(names)

    def admits_qos(self, partition: Fields, qos: str) -> bool:
        return self._admits(partition, "Qos", [qos])

    def admits_account(self, partition: Fields, account: str) -> bool:
        return self._admits(
            partition, "Accounts", self._lineage(account) if self.settings.has_subaccounts else [account]
        )

    def admits_groups(self, partition: Fields) -> bool | None:
        """Tell whether the partition admits one of the user's groups. Return None if these are not known."""
        allowed, own = self.settings.names(partition, "AllowGroups"), self.settings.groups
        if not allowed:
            return True
        return bool(own.intersection(allowed)) if own is not None and self.is_ordinary else None

    def _held_qos(self, association: Fields) -> list[str]:
        if "QOS" in association and (self.settings.enforces("qos") or not self.settings.qos):
            return words_in(association["QOS"].lower()) or [_USUAL_QOS]
        return list(self.settings.qos) or [_USUAL_QOS]

    def _ways_in(self, name: str, partition: Fields, account: str) -> Iterator[Way]:
        associations = self.associations(account, name)
        for qos in self._held_qos(associations[0]) if associations else ():
            rules = limit_precedence.rules_in_force(
                self.settings, partition, self.settings.qos.get(qos, {}), associations
            )
            if self.admits_qos(partition, qos) and not any(rule.stops_every_job for rule in rules):
                yield Way(name, account, qos, limit_precedence.as_limits(rules).get(Limit("max_gpus")) != 0)

    @cached_property
    def ways(self) -> list[Way]:
        """Return every partition, account and QOS that the user's associations allow together."""
        if not self.settings.enforces("associations"):
            return []
        partitions = self.settings.partitions or {name: {} for _, name in self._own_rows}
        return [
            way
            for account in sorted({account for account, _ in self._own_rows})
            for name, partition in partitions.items()
            if self.admits_account(partition, account)
            for way in self._ways_in(name, partition, account)
        ]

    @cached_property
    def open_ways(self) -> list[Way]:
        """Return the ways whose partitions are not closed to the user by `RootOnly` or `AllowGroups`."""
        partitions = self.settings.partitions.items()
        shut = {name for name, each in partitions if each.get("RootOnly") == "YES" or self.admits_groups(each) is False}
        return [way for way in self.ways if way.partition not in shut]

    def qos_held_by(self, account: str) -> set[str]:
        return {qos for (name, _), row in self._own_rows.items() if name == account for qos in self._held_qos(row)}

    @cached_property
    def _personal_gpu_accounts(self) -> list[str]:
        """Return the accounts that can get a GPU, if all are named after the user. Others then have their own."""
        ways = (way for way in self.open_ways if way.has_gpus and way.partition in self.settings.gpu_partitions)
        accounts = list(dict.fromkeys(way.account for way in ways))
        return accounts if all(map(self.is_personal, accounts)) else []

    @cached_property
    def _working_accounts(self) -> list[str]:
        return self._personal_gpu_accounts or list(dict.fromkeys(way.account for way in self.open_ways or self.ways))

    @property
    def needs_account(self) -> bool:
        """Tell whether the user has an account that works, although their default account does not."""
        return bool(self.open_ways) and "Def Acct" in self.user and self.user["Def Acct"] not in self._working_accounts

    @property
    def usual_accounts(self) -> list[str]:
        """Return the default account or, if that is unknown or does not work, all the accounts that work."""
        default = self.user.get("Def Acct", "")
        return [default] if default in self._working_accounts else self._working_accounts

    def choose(self, working: list[str]) -> tuple[str | None, bool]:
        """Return the account to take among those that work somewhere, and whether a job must name it there."""
        usual = [account for account in self.usual_accounts if account in working]
        if usual and (usual == self.usual_accounts or self._personal_gpu_accounts):
            return usual[0], False
        return next((account for account in (*usual, *working) if self.can_store(account)), None), True

    def may_be_subaccount(self, partition: Fields) -> bool:
        """Tell whether the partition may admit the user through a parent account that the output does not show."""
        has_tree = any("ParentName" in row for row in self.account_rows.values())
        is_listed = any(self.admits_account(partition, account) for account, _ in self._own_rows)
        is_limited = bool(self.settings.names(partition, "AllowAccounts"))
        return self.settings.has_subaccounts and is_limited and not (has_tree or is_listed)
