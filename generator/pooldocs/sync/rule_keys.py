"""Finds the keys in which one partition or QOS of the inventory differs from what was observed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from pooldocs.base.wording import listed
from pooldocs.languages.yaml.tree import Plain
from pooldocs.languages.yaml.writing import OnOneLine, flow
from pooldocs.pool.inventory.rules import Limit, Limits, Partition, Qos, strictest
from pooldocs.pool.inventory.rules_schema import ALL_TYPES, LimitsEntry
from pooldocs.pool.inventory.values import UNLIMITED, Minutes
from pooldocs.schedulers.seen_rules import (
    FROM_ASSOCIATIONS,
    FROM_DRY_RUNS,
    FROM_QOS,
    FROM_USER,
    ROOT_ONLY,
    WITHHELD,
    SeenEntry,
)

_TRUE = Plain("true")
_PROBED_LIMITS = ("min_gpus", "max_gpus", "max_nodes", "min_job_memory")  # the probe may learn these from a filter
_ACCOUNT_OPTIONS = ("--account", "-A")


@dataclass(frozen=True)
class KeyChange:
    key: str
    value: object  # None removes the key
    text: str
    is_drift: bool = True  # false if the inventory only lacked this fact
    loosens: bool = False  # it raises or removes a limit


def _amount(key: str, value: int) -> str:
    if key == "max_time" or value >= UNLIMITED:
        return str(Minutes(value))
    if "memory" in key:
        return f"{value // 1024} GiB" if value and value % 1024 == 0 else f"{int(value)} MiB"
    return Plain(int(value))


def _as_keys(limits: Limits) -> dict[str, object]:
    """Return the limits as the inventory writes them."""
    keys: dict[str, object] = {}
    for key in LimitsEntry.KEYS:
        amounts = {limit.gpu_type or ALL_TYPES: _amount(key, n) for limit, n in limits.items() if limit.key == key}
        if amounts:
            keys[key] = amounts[ALL_TYPES] if list(amounts) == [ALL_TYPES] else OnOneLine(amounts)
    return keys


def _restricting(limits: Limits, key: str) -> Limits:
    """Return the limits under one key that restrict anything."""
    free = 0 if Limit(key).is_minimum else UNLIMITED
    return {limit: value for limit, value in limits.items() if limit.key == key and value != free}


def _in_words(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return value if isinstance(value, str) else flow(value).replace('"', "")


def _change(key: str, old: object, new: object, is_drift: bool = True, loosens: bool = False) -> KeyChange:
    if new is None:
        text = f"{key} is no longer {_in_words(old)}"
    else:
        text = f"{key} changed from {_in_words(old)} to {_in_words(new)}" if old else f"{key} {_in_words(new)}"
    return KeyChange(key, new, text, is_drift, loosens)


def account_in(line: str) -> str | None:
    """Return the account that one of `job_lines` names, if it is just that option."""
    option = next((option for option in _ACCOUNT_OPTIONS if line.startswith(option)), None)
    return line.removeprefix(option).lstrip("= ") if option else None


def _with_names_withheld(old: Partition | Qos, seen: SeenEntry) -> SeenEntry:
    """Keep a list that holds a user's own name out of the inventory, also when someone else runs sync."""
    for rule in old.unchecked_rules:
        field, _, names = rule.partition("=")
        key = field.replace("Allow", "").replace("Deny", "denied_").lower()
        new = seen.keys.get(key)
        if names.endswith(WITHHELD) and isinstance(new, tuple) and set(names.split(",")) - {WITHHELD} < set(new):
            seen = replace(seen, keys={**seen.keys, key: ()}, unchecked_rules=(*seen.unchecked_rules, rule))
    return seen


class EntryComparer:
    def __init__(self, old: Partition | Qos, seen: SeenEntry, sources: frozenset[str]) -> None:
        self.old, self.seen = old, _with_names_withheld(old, seen)
        self.unseen = [source for source in old.read_from if source not in (*sources, FROM_DRY_RUNS)]
        self.lacks_associations = FROM_ASSOCIATIONS in self.unseen or FROM_USER in self.unseen
        self.tried = [source for source in old.read_from if source == FROM_DRY_RUNS]

    def _plain_keys(self) -> Iterator[KeyChange]:
        for key, new in self.seen.keys.items():
            old = getattr(self.old, key)
            if isinstance(new, tuple):
                yield from self._names(key, old, new)
            elif key == "default" and new != old:
                yield KeyChange(key, _TRUE if new else None, "is the default" if new else "is no longer the default")
            elif key == "state" and new != old:
                yield KeyChange(key, None if new == "up" else new, f"state changed from {old} to {new}")
            elif new != old and not (key == "default_qos" and old and self.tried):
                before, after = (_TRUE if value is True else value or None for value in (old, new))
                yield _change(key, before, after, is_drift=key != "hidden")

    def _names(self, key: str, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[KeyChange]:
        """Compare a list of names.

        If the old list came from the associations, a difference may be no change: they add subaccounts to a list, and
        remove the QOS that the user does not have."""
        before, after = ({name.lower() for name in names} for names in (old, new))
        if key == "qos":
            may_be_the_same = bool(before) and before <= after
        else:
            may_be_the_same = after <= before and (bool(after) or key == "denied_qos")
        if before != after and not (may_be_the_same and self.lacks_associations and key != "groups"):
            yield _change(key, list(old), list(new) or None)

    def _limits(self) -> Iterator[KeyChange]:
        """Compare the limits. A limit is raised or removed only if the output would have shown the old one."""
        old, new = self.old.limits, self.seen.limits
        was_of_qos = FROM_QOS in self.old.read_from and FROM_QOS not in self.seen.read_from
        for key in LimitsEntry.KEYS:
            is_shown = (key in self.seen.shown_limits or was_of_qos) and not self.unseen
            is_shown = is_shown and not (self.tried and key in _PROBED_LIMITS)
            wanted = new if is_shown else strictest(old, new)
            before, after = _restricting(old, key), _restricting(wanted, key)
            values = _as_keys(old).get(key), _as_keys(wanted).get(key)
            is_first_time = key == "max_time" and isinstance(self.old, Partition) and values[0] is None
            if before != after or (is_first_time and values[1]):
                yield _change(key, *values, is_drift=not is_first_time, loosens=strictest(before, after) != after)

    def _with_qos(self) -> Iterator[KeyChange]:
        old, new = self.old, self.seen.with_qos
        if isinstance(old, Partition) and new is not None and not self.unseen:
            unshown = LimitsEntry.KEYS.keys() - self.seen.shown_limits
            staying = {qos: {k: n for k, n in each.items() if k.key in unshown} for qos, each in old.with_qos.items()}
            merged = {qos: staying.get(qos, {}) | new.get(qos, {}) for qos in (*new, *staying)}
            if (wanted := {qos: limits for qos, limits in merged.items() if limits}) != old.with_qos:
                change = _change("with_qos", _by_qos(old.with_qos), _by_qos(wanted) or None)
                yield change if old.with_qos else replace(change, text=f"other limits with QOS {listed(wanted)}")

    def _unchecked_rules(self) -> Iterator[KeyChange]:
        """Compare the unchecked rules. One about a field that the output lacks came from elsewhere, and stays."""
        old, seen = self.old.unchecked_rules, self.seen
        shown = () if self.unseen else seen.shown_fields
        new = [rule for rule in seen.unchecked_rules if not (rule.startswith("QoS=") and FROM_QOS in self.unseen)]
        wanted = list(dict.fromkeys([*(rule for rule in old if rule.partition("=")[0] not in shown), *new]))
        if ROOT_ONLY in wanted and "RootOnly" in seen.shown_fields and ROOT_ONLY not in new:
            wanted.remove(ROOT_ONLY)
        if set(wanted) != set(old):
            yield _change("unchecked_rules", list(old), wanted or None)

    def _job_lines(self) -> Iterator[KeyChange]:
        """Add an account to `job_lines`, unless they already name one that works."""
        old, seen = self.old.job_lines, self.seen
        named = [account for line in old if (account := account_in(line))]
        if seen.working_accounts and not set(named) & set(seen.working_accounts):
            lines = [line for line in old if not account_in(line)]
            lines += [f"--account={seen.account}"] if seen.account else []
            if lines != list(old):
                yield _change("job_lines", list(old), lines or None)

    def _read_from(self) -> Iterator[KeyChange]:
        is_whole = not (self.unseen or (isinstance(self.old, Partition) and self.seen.with_qos is None))
        wanted = list(dict.fromkeys([*(self.tried if is_whole else self.old.read_from), *self.seen.read_from]))
        if FROM_ASSOCIATIONS in wanted and FROM_USER in wanted:
            wanted.remove(FROM_USER)
        if set(wanted) != set(self.old.read_from):
            yield _change("read_from", list(self.old.read_from), wanted or None, is_drift=False)

    def changes(self) -> list[KeyChange]:
        """Return the changes to every key except `members`."""
        parts = self._plain_keys, self._limits, self._with_qos, self._job_lines, self._unchecked_rules, self._read_from
        return [change for part in parts for change in part()]


def _by_qos(limits: Mapping[str, Limits]) -> dict[str, object]:
    return {qos: OnOneLine(_as_keys(each)) for qos, each in limits.items()}
