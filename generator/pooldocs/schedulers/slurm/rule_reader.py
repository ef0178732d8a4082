"""Turns Slurm's settings into the rules that the inventory can hold."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed
from pooldocs.pool.inventory import values
from pooldocs.pool.inventory.rules import Limit, Limits, strictest
from pooldocs.schedulers.observation import optional
from pooldocs.schedulers.seen_rules import (
    FROM_ASSOCIATIONS,
    FROM_QOS,
    FROM_USER,
    ROOT_ONLY,
    WITHHELD,
    SeenEntry,
    SeenRules,
)
from pooldocs.schedulers.slurm import limit_precedence, sacctmgr
from pooldocs.schedulers.slurm.access import UserAccess
from pooldocs.schedulers.slurm.output_values import words_in
from pooldocs.schedulers.slurm.settings import Fields, SlurmSettings

_SWITCHES = {"Default": "default", "ReqResv": "needs_reservation", "Hidden": "hidden"}
_STATES = ("up", "down", "drain", "inactive")
_LISTS = {"Qos": "qos", "Accounts": "accounts", "Groups": "groups"}
_WITHOUT_A_KEY = {"AllocNodes": "ALL", "MaxCPUsPerSocket": "UNLIMITED", "RootOnly": "NO"}  # with their free values
_FLAGS_WITHOUT_A_KEY = ("RequiresReservation", "Relative")
_DEFAULT_ARRAY_SIZE = 1001
_LONGEST_RULE = 300


def _tidy(rules: list[str]) -> tuple[str, ...]:
    """Return each rule once, as text that the inventory can hold."""
    return tuple(dict.fromkeys(filter(None, (optional(values.free_text, rule[:_LONGEST_RULE]) for rule in rules))))


def _differing(true: Limits, assumed: Limits) -> Limits:
    """Return what `with_qos` must say to turn the assumed limits into the true ones."""
    free = {limit: 0 if limit.is_minimum else values.UNLIMITED for limit in (*assumed, *true)}
    return {limit: value for limit, value in (free | true).items() if value != assumed.get(limit, free[limit])}


class _Reader:
    def __init__(self, settings: SlurmSettings) -> None:
        self.settings, self.access = settings, UserAccess(settings)
        self.ways_in = {ways[0].partition: ways for ways in grouped(self.access.ways, lambda way: way.partition)}

    @cached_property
    def default_qos(self) -> str | None:
        """Return the default QOS of most partitions, if it is the same for all the user's usual accounts."""
        defaults = set()
        for account in self.access.usual_accounts:
            partitions = dict.fromkeys(way.partition for way in self.access.ways if way.account == account)
            names = [self.access.default_qos(account, partition) for partition in partitions]
            defaults.add(max(names, key=names.count))
        return defaults.pop() if len(defaults) == 1 else None

    @cached_property
    def partition_qos(self) -> set[str]:
        """Return the QOS that hold a partition's limits. No job is taken to name one, unless a user has it."""
        return {fields.get("QoS", "").lower() for fields in self.settings.partitions.values()} - {"normal"}

    def qos_entry(self, name: str, row: Fields) -> SeenEntry:
        access, entry = self.access, SeenEntry(name)
        associations: list[Fields] = []
        if access.ways:
            held = [each for each in dict.fromkeys(w.account for w in access.ways) if name in access.qos_held_by(each)]
            account, is_named = access.choose(held)
            entry = replace(entry, account=account if is_named else None, working_accounts=tuple(held))
            entry = replace(entry, members=account is not None)
            associations = access.associations(account, "") if account else []
        rules = limit_precedence.rules_in_force(self.settings, {}, row, associations)
        flags = [f"Flags={flag}" for flag in limit_precedence.flags(row) if flag in _FLAGS_WITHOUT_A_KEY]
        return replace(
            entry,
            keys={"default": name == self.default_qos} if self.default_qos else {},
            limits=limit_precedence.as_limits(rules),
            shown_limits=limit_precedence.keys_shown_by_qos(self.settings),
            unchecked_rules=_tidy([*limit_precedence.unchecked(rules), *flags]),
            shown_fields=frozenset(row),
            is_withheld=not access.can_store(name),
        )

    @cached_property
    def qos(self) -> dict[str, SeenEntry]:
        return {name: self.qos_entry(name, row) for name, row in self.settings.qos.items()}

    def names(self, fields: Fields, shut_qos: list[str]) -> Iterator[tuple[str, str, tuple[str, ...]]]:
        """Yield Slurm's field, the key and the names of each list that the output shows."""
        for kind, key in _LISTS.items():
            if not fields.keys() & {f"Allow{kind}", f"Deny{kind}"}:
                continue
            allowed = self.settings.names(fields, f"Allow{kind}")
            denied = () if allowed else self.settings.names(fields, f"Deny{kind}")
            if key == "accounts":
                allowed, denied = map(self.access.with_subaccounts, (allowed, denied))
            elif key == "qos" and allowed:
                allowed = tuple(name for name in allowed if name.lower() not in shut_qos) or allowed
            elif key == "qos":
                denied = (*denied, *shut_qos)
            yield f"Allow{kind}", key, allowed
            if key != "groups":
                yield f"Deny{kind}", f"denied_{key}", denied

    def with_keys(self, entry: SeenEntry, fields: Fields, shut_qos: list[str]) -> SeenEntry:
        """Add the keys other than limits. A list with a name that must not be stored becomes an unchecked rule."""
        keys = dict(entry.keys) | {key: fields[name] == "YES" for name, key in _SWITCHES.items() if name in fields}
        if (state := fields.get("State", "").lower()) in _STATES:
            keys["state"] = state
        rules = [f"{name}={fields[name]}" for name, free in _WITHOUT_A_KEY.items() if fields.get(name, free) != free]
        shown = set(fields)
        for field, key, names in self.names(fields, shut_qos):
            shared = [name for name in names if self.access.can_store(name)]
            is_whole = len(shared) == len(names) or key == "denied_qos" or (key == "qos" and shared)
            keys[key] = tuple(shared) if is_whole else ()
            rules += [] if is_whole else [f"{field}={','.join([*shared, WITHHELD])}"]
            shown.add(field)
        return replace(entry, keys=keys, unchecked_rules=_tidy(rules), shown_fields=frozenset(shown))

    def with_members(self, entry: SeenEntry, fields: Fields, has_way: bool) -> SeenEntry:
        in_group = self.access.admits_groups(fields)
        knows_accounts = bool(self.access.ways) and not self.access.may_be_subaccount(fields)
        if fields.get("RootOnly") == "YES" or in_group is False or (knows_accounts and not has_way):
            return replace(entry, members=False)
        doubts = {"group": () if in_group else self.settings.names(fields, "AllowGroups")}
        doubts["account"] = () if knows_accounts else self.settings.names(fields, "AllowAccounts")
        only_for = " and ".join(f"{kind} {listed(names, 'or')}" for kind, names in doubts.items() if names)
        other_lists = any(self.settings.names(fields, name) for name in ("DenyAccounts", "AllowQos", "DenyQos"))
        is_open = "RootOnly" in fields and "accounts" in entry.keys and not only_for
        return replace(entry, only_for=only_for, members=(is_open and (knows_accounts or not other_lists)) or None)

    def with_limits(self, entry: SeenEntry, fields: Fields, accounts: dict[str, str | None]) -> SeenEntry:
        """Add the limits. `accounts` has each QOS that a job can have here, with the account of that job."""
        settings, own = self.settings, self.settings.own_qos(fields)
        rules = limit_precedence.rules_in_force(settings, fields, {}, [])
        own_limits = strictest(
            limit_precedence.partition_limits(settings, fields, {}), limit_precedence.as_limits(rules)
        )
        unchecked, with_qos = [*entry.unchecked_rules, *limit_precedence.unchecked(rules)], {}
        for name, account in accounts.items():
            row, associations = settings.qos[name], self.access.associations(account, entry.name) if account else []
            if not (own or associations or limit_precedence.lifts_limits(row)):
                continue
            rules = limit_precedence.rules_in_force(settings, fields, row, associations)
            true = strictest(
                limit_precedence.partition_limits(settings, fields, row), limit_precedence.as_limits(rules)
            )
            with_qos[name] = _differing(true, strictest(own_limits, self.qos[name].limits))
            unchecked += (
                rule for rule in limit_precedence.unchecked(rules) if rule not in self.qos[name].unchecked_rules
            )
        is_unread = words_in(fields.get("QoS")) and not own and settings.enforces("limits")
        unchecked += [f"QoS={fields['QoS']}"] if is_unread and self.access.can_store(fields["QoS"]) else []
        unchecked += ["Flags=Relative"] if "Relative" in limit_precedence.flags(own) else []
        knows_qos = bool(settings.qos) and "QoS" in fields and not is_unread
        shown = limit_precedence.keys_shown_by_partition(fields) | (
            limit_precedence.keys_shown_by_qos(settings) if knows_qos else set()
        )
        return replace(
            entry,
            limits=own_limits,
            shown_limits=shown,
            with_qos={name: each for name, each in with_qos.items() if each} if knows_qos else None,
            unchecked_rules=_tidy(unchecked),
            shown_fields=entry.shown_fields | (settings.qos_columns if knows_qos else set()),
        )

    def partition_entry(self, name: str, fields: Fields) -> SeenEntry:
        access, entry = self.access, SeenEntry(name)
        ways = self.ways_in.get(name, ())
        offered = [each for each in self.qos.values() if each.members is not False and not each.is_withheld]
        offered = [each for each in offered if access.admits_qos(fields, each.name)]
        if not access.ways and not self.settings.names(fields, "AllowQos"):
            offered = [each for each in offered if each.name not in self.partition_qos]
        accounts: dict[str, str | None] = {each.name: None for each in offered}
        with_gpus = [way for way in ways if way.has_gpus and name in self.settings.gpu_partitions]
        account, is_named = access.choose(list(dict.fromkeys(way.account for way in with_gpus or ways)))
        if account:
            possible = {(way.account, way.qos) for way in ways if way.account == account or not is_named}
            chosen = {each.name: each.account or account for each in offered}
            accounts = {qos: taken for qos, taken in chosen.items() if (taken, qos) in possible}
            defaults = {access.default_qos(each, name) for each in ([account] if is_named else access.usual_accounts)}
            if len(defaults) == 1 and (default := defaults.pop()) and access.can_store(default):
                entry = replace(entry, keys={"default_qos": None if default == self.default_qos else default})
            working = tuple(way.account for way in with_gpus or ways)
            entry = replace(entry, account=account if is_named else None, working_accounts=working)
        entry = self.with_keys(entry, fields, [each.name for each in offered if each.name not in accounts])
        entry = self.with_members(entry, fields, has_way=account is not None)
        return self.with_limits(entry, fields, {} if entry.members is False else accounts)

    @cached_property
    def partitions(self) -> dict[str, SeenEntry]:
        return {name: self.partition_entry(name, fields) for name, fields in self.settings.partitions.items()}

    def pool_keys(self) -> Iterator[tuple[str, str | int | None]]:
        config = self.settings.config
        if (enforced := config.get("EnforcePartLimits", "").lower()) in ("no", "any", "all"):
            yield "enforce_part_limits", None if enforced == "no" else enforced
        if (size := optional(values.whole_number, config.get("MaxArraySize"))) is not None:
            yield "max_array_size", None if size == _DEFAULT_ARRAY_SIZE else size
        if self.access.needs_account:
            yield "account", "required"

    def notes(self) -> Iterator[str]:
        settings, access = self.settings, self.access
        if plugins := words_in(settings.config.get("JobSubmitPlugins")):
            yield (
                f"The cluster has a submit filter (JobSubmitPlugins={','.join(plugins)}), whose rules no listing shows."
                " `pooldocs check --ask` puts each request to it."
            )
        rules = {name: entry.unchecked_rules for name, entry in self.partitions.items()}
        if unread := [name for name in rules if f"QoS={settings.partitions[name].get('QoS')}" in rules[name]]:
            yield (
                f"This output does not show the QOS that holds the limits of partition {listed(unread)}."
                f" Give sync the partitions and the output of `{sacctmgr.QOS}` in one file."
            )
        if settings.associations and settings.enforces("associations") and not access.ways:
            yield (
                "The associations are not those of one ordinary user who can submit jobs on one cluster, so sync"
                " cannot tell which accounts and QOS your users have. Run it on the cluster as such a user."
            )


def _restrictions(entry: SeenEntry) -> object:
    lists = {key: names for key, names in entry.keys.items() if isinstance(names, tuple) and names}
    has_reason = lists or ROOT_ONLY in entry.unchecked_rules or not entry.shown_fields & set(_WITHOUT_A_KEY)
    is_closed = entry.members is False and not has_reason
    time = {Limit("max_time"): values.UNLIMITED}
    return time | entry.limits, entry.with_qos or {}, entry.unchecked_rules, lists, is_closed


def _with_sources(entries: dict[str, SeenEntry], others: dict[str, dict[str, SeenEntry]]) -> tuple[SeenEntry, ...]:
    """Give each entry its `read_from`. `others` has the entries as they would be without each source."""

    def needed(name: str) -> tuple[str, ...]:
        own = _restrictions(entries[name])
        return tuple(source for source, other in others.items() if _restrictions(other[name]) != own)

    return tuple(replace(entry, read_from=needed(name)) for name, entry in entries.items())


def rules_of(settings: SlurmSettings) -> SeenRules:
    reader = _Reader(settings)
    reduced = {source: settings.without(source) for source in settings.sources}
    others = {source: _Reader(each) for source, each in reduced.items() if each != settings}
    partitions = settings.partitions.values()
    named_qos = {name.lower() for fields in partitions for name in words_in(fields.get("QoS"))}
    sources = {*settings.sources, *([FROM_USER] if settings.associations else [])}
    if not reader.access.ways:
        sources -= {FROM_ASSOCIATIONS, FROM_USER}
    if not all("QoS" in fields for fields in partitions) or not named_qos <= settings.qos.keys():
        sources.discard(FROM_QOS)
    return SeenRules(
        _with_sources(reader.partitions, {source: other.partitions for source, other in others.items()}),
        _with_sources(reader.qos, {source: other.qos for source, other in others.items()}),
        dict(reader.pool_keys()),
        frozenset(sources),
        has_hidden_partitions=any(fields.get("Hidden") == "YES" for fields in partitions),
        has_all_qos=bool(settings.qos) and named_qos <= settings.qos.keys(),
        notes=tuple(reader.notes()),
    )
