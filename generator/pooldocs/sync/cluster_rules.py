"""Compares a Slurm cluster's partitions, QOS and other rules with the inventory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pooldocs.base.wording import listed
from pooldocs.languages.yaml.patching import Edit, patch_of, patched, value_at
from pooldocs.languages.yaml.tree import Plain, line_of
from pooldocs.languages.yaml.writing import OnOneLine, flow
from pooldocs.pool.inventory import Host, Pool
from pooldocs.pool.inventory.rules import Partition, Qos
from pooldocs.pool.inventory.rules_schema import LimitsEntry
from pooldocs.schedulers.observation import Observation, SeenHost
from pooldocs.schedulers.seen_rules import (
    FROM_ASSOCIATIONS,
    FROM_DRY_RUNS,
    FROM_QOS,
    FROM_USER,
    ROOT_ONLY,
    WITHHELD,
    SeenEntry,
)
from pooldocs.sync.differences import Comparison, Difference
from pooldocs.sync.draft import Draft
from pooldocs.sync.keep_comments import MARK
from pooldocs.sync.rule_keys import EntryComparer, KeyChange, account_in

_NOUNS = {"partitions": "partition", "qos": "QOS"}
_WIDTH = 90  # an entry's keys share one line up to this width
_ORDER = ("default", "members", "state", "hidden", "needs_reservation", "groups", "accounts", "denied_accounts")
_ORDER_OF_KEYS = (*_ORDER, "qos", "denied_qos", "default_qos", *LimitsEntry.KEYS)
_CLOSED = KeyChange("members", Plain("false"), "is closed to ordinary users")
_OPENED = KeyChange("members", None, "is open to ordinary users")


def _laid_out(keys: dict[str, Any]) -> dict[str, Any]:
    return OnOneLine(keys) if len(flow(keys)) <= _WIDTH and "with_qos" not in keys else keys


def _position(change: KeyChange) -> int:
    return _ORDER_OF_KEYS.index(change.key) if change.key in _ORDER_OF_KEYS else len(_ORDER_OF_KEYS)


def _with_old_default(seen: Sequence[SeenEntry], known: Sequence[Partition | Qos], gone: list[str]) -> list[SeenEntry]:
    """Mark the old default as no longer the default if another one is, even if the output omits the old one."""
    shown, has_default = {each.name.lower() for each in seen}, any(each.keys.get("default") for each in seen)
    old = (each for each in known if has_default and each.default and each.name not in gone)
    unshown = (each for each in old if each.name.lower() not in shown)
    return [*seen, *(SeenEntry(each.name, {"default": False}, read_from=each.read_from) for each in unshown)]


class RulesComparer:
    def __init__(self, draft: Draft, pool: Pool, observation: Observation, result: Comparison) -> None:
        self.draft, self.pool, self.observation, self.result = draft, pool, observation, result
        self.rules, self.path = observation.rules, ("pools", pool.name)
        self.shown = {seen.name for seen in self.rules.partitions}
        self.named = self.shown | {name for host in observation.hosts for name in host.partitions or ()}

    @cached_property
    def invisible(self) -> set[str]:
        """The partitions that Slurm may have left out of the output, since it was not given `--all`."""
        if self.rules.has_hidden_partitions:
            return set()
        return {each.name for each in self.pool.partitions if each.hidden or each.groups} - self.named

    @cached_property
    def gone(self) -> list[str]:
        missing = [name for name in self.pool.partitions.by_name if name not in self.named | self.invisible]
        return [name for name in missing if self.rules.has_all_partitions and not self.is_kept(name)]

    def is_kept(self, partition: str) -> bool:
        """Return whether a `pooldocs: keep` line protects a partition: its own line, or that of one of its hosts."""
        edits: list[Edit] = [((*self.path, "partitions", partition), None)] if self.is_written(partition) else []
        edits += (
            ((*self.path, "hosts", h.name, "partitions"), None) for h in self.pool.hosts if partition in h.partitions
        )
        return self.draft.keeps(edits)

    def is_written(self, name: str, kind: str = "partitions") -> bool:
        return name in (self.draft.written(*self.path, kind) or ())

    def with_other_partitions(self, host: Host, seen: SeenHost) -> SeenHost:
        """Keep a host in those of its partitions that the output says nothing about."""
        if seen.partitions is None:
            return seen
        unknown = self.invisible
        if self.observation.some_partitions:
            unknown = set(host.partitions) - self.shown - set(self.gone)
        return replace(seen, partitions=(*(name for name in host.partitions if name in unknown), *seen.partitions))

    def compare_unlisted(self, host: Host) -> None:
        """Take a host that the output does not list out of the partitions that are gone."""
        path, staying = (*self.path, "hosts", host.name), [name for name in host.partitions if name not in self.gone]
        if len(staying) == len(host.partitions):
            return
        text = f"partitions changed from {', '.join(host.partitions)} to {', '.join(staying) or 'none'}"
        self.result.differences.append(Difference(host.name, text, (((*path, "partitions"), staying or None),)))

    def written(self, kind: str, name: str) -> Any:
        entries = self.draft.written(*self.path, kind)
        return entries.get(name) if isinstance(entries, dict) else None

    def partition_members(self, old: Partition, seen: SeenEntry) -> Iterator[KeyChange]:
        """Compare `members`. If the entry shows no reason for a `members: false`, the site wrote it, and it stays."""
        lists = old.groups, old.accounts, old.denied_accounts, old.qos, old.denied_qos
        of_user = {FROM_ASSOCIATIONS, FROM_USER}.intersection(old.read_from)
        has_reason = any(lists) or ROOT_ONLY in old.unchecked_rules or of_user
        is_unsure = not of_user <= self.rules.sources
        is_new = any(seen.keys.get(key) and not getattr(old, key) for key in ("groups", "accounts"))
        is_new = is_new and not any(rule.endswith(WITHHELD) for rule in old.unchecked_rules)
        written = self.written("partitions", old.name)
        if seen.members is False and old.members:
            yield _CLOSED
        elif seen.members and not old.members and has_reason and not (is_unsure or FROM_DRY_RUNS in old.read_from):
            yield _OPENED
        elif seen.only_for and (is_new or not written) and value_at(written, "members") is None:
            limited = f"Partition {seen.name} is only for {seen.only_for}"
            if any(not each.only_for and each.members is not False for each in self.rules.partitions):
                self.result.notes.append(f"{limited}. If ordinary users may use it, remove `members: false`.")
                yield _CLOSED
            else:
                self.result.notes.append(f"{limited}, and is taken to be open to ordinary users.")

    def qos_members(self, old: Qos, seen: SeenEntry) -> Iterator[KeyChange]:
        """Compare `members`. A plain list that the site wrote may leave out the QOS that ordinary users cannot use."""
        is_left_out = isinstance(self.draft.written(*self.path, "qos"), list | str) and not self.pool.find_qos(old.name)
        if seen.members is not None and seen.members != old.members:
            yield _OPENED if seen.members else _CLOSED
        elif seen.members is None and is_left_out and seen.name != "normal":
            self.result.notes.append(f"Your list lacks the QOS {seen.name}. If users have it, remove `members: false`.")
            yield _CLOSED

    def edits(self, kind: str, name: str, changes: list[KeyChange]) -> tuple[Edit, ...]:
        """Return the edits for an entry.

        It is written again whole if it is empty, or no longer fits on its one line."""
        path, written = (*self.path, kind, name), self.written(kind, name)
        keys = patched(written or {}, patch_of(((change.key,), change.value) for change in changes))
        own_line = line_of(self.draft.written(*path[:-1]), [name])
        is_on_its_line = written and set(written.lines.values()) == {own_line}
        if not written or (is_on_its_line and not isinstance(_laid_out(keys), OnOneLine)):
            return ((path, _laid_out(keys)),)
        return tuple(((*path, change.key), change.value) for change in changes)

    def compare_entry(self, kind: str, old: Partition | Qos, seen: SeenEntry, members: list[KeyChange]) -> None:
        subject, known = f"{_NOUNS[kind]} {old.name}", getattr(self.pool, kind)
        default = next((each for each in known if each.default), None)
        if default and self.draft.keeps([((*self.path, kind, default.name, "default"), None)]):
            seen = replace(seen, keys={key: value for key, value in seen.keys.items() if key != "default"})
        if "account" in self.pool.filter_chooses:
            seen = replace(seen, working_accounts=None)
        found = sorted([*members, *EntryComparer(old, seen, self.rules.sources).changes()], key=_position)
        changes = [each for each in found if not self.draft.keeps(self.edits(kind, old.name, [each]))]
        self.result.kept += (f"{subject} ({each.text})" for each in found if each not in changes and each.is_drift)
        is_described = self.written(kind, old.name) is not None or (kind == "qos" and old.name in known)

        def is_drift(change: KeyChange) -> bool:
            if change.key == "default":
                return bool(default)
            closes = change.key in ("members", "state", "needs_reservation")
            return change.is_drift and (is_described or (closes and old.name in known))

        if changes or (kind == "qos" and old.name not in known):
            text = ", ".join(each.text for each in changes if each.key != "read_from" or len(changes) == 1) or "added"
            edits = self.edits(kind, old.name, changes)
            self.result.differences.append(Difference(subject, text, edits, any(map(is_drift, changes))))
        if raised := [each.text for each in changes if each.loosens]:
            self.result.notes.append(
                f"This raises a limit of {subject}: {', '.join(raised)}. If the old limit still holds, as that of a"
                f" submit filter may, keep it with the comment `# {MARK}` on its line."
            )
        if (rules := [rule for rule in seen.unchecked_rules if rule != ROOT_ONLY]) and seen.members is not False:
            self.result.notes.append(
                f"pooldocs cannot check these rules of {subject}, so requests that they touch are not-checked:"
                f" {', '.join(rules)}."
            )

    def remove(self, kind: str, name: str) -> None:
        edits = (((*self.path, kind, name), None),) if self.is_written(name, kind) else ()
        self.result.differences.append(Difference(f"{_NOUNS[kind]} {name}", "gone", edits))

    def compare_partitions(self) -> None:
        for seen in _with_old_default(self.rules.partitions, self.pool.partitions, self.gone):
            old = self.pool.partitions.by_name.get(seen.name, Partition(seen.name))
            self.compare_entry("partitions", old, seen, list(self.partition_members(old, seen)))
        for name in self.gone:
            self.remove("partitions", name)
        missing = [name for name in self.pool.partitions.by_name if name not in self.named and name not in self.gone]
        if self.rules.has_all_partitions:
            self.result.kept += (f"partition {name} (gone)" for name in missing if name not in self.invisible)
            missing = [name for name in missing if name in self.invisible]
        if missing and self.shown:
            self.result.notes.append(
                f"This output does not show partition {listed(missing)}, and may be of some partitions only."
                " A sync on the cluster tells whether one is gone."
            )

    def compare_qos(self) -> None:
        shown = {seen.name for seen in self.rules.qos}
        missing = [name for name in self.pool.qos.by_name if self.rules.has_all_qos and name.lower() not in shown]
        gone = [name for name in missing if not self.draft.keeps([((*self.path, "qos", name), None)])]
        self.result.kept += (f"QOS {name} (gone)" for name in missing if name not in gone)
        for seen in _with_old_default(self.rules.qos, self.pool.qos, gone):
            old = self.pool.find_qos(seen.name)
            if old or not seen.is_withheld:
                old = old or Qos(seen.name)
                self.compare_entry("qos", old, seen, list(self.qos_members(old, seen)))
        for name in gone:
            self.remove("qos", name)
        if shown and not self.shown and (names := [p.name for p in self.pool.partitions if FROM_QOS in p.read_from]):
            self.result.notes.append(
                f"The limits of partition {listed(names)} come from a QOS, and were not compared. For that, give sync"
                " the partitions and the QOS in one file."
            )

    def compare_pool_keys(self) -> None:
        for key, new in self.rules.pool_keys.items():
            old = self.draft.written(*self.path, key) and getattr(self.pool, key)
            is_settled = key == "account" and any(map(account_in, self.pool.job_lines))
            if new != old and (new or old != "no") and not is_settled:
                text = f"{key} changed from {old} to {'the default' if new is None else new}" if old else f"{key} {new}"
                edit = (*self.path, key), None if new is None else Plain(new)
                self.result.differences.append(Difference(f"pool {self.pool.name}", text, (edit,), drift=bool(old)))

    def compare(self) -> None:
        self.compare_pool_keys()
        self.compare_partitions()
        self.compare_qos()
        self.result.notes += self.rules.notes
