"""Compares one pool of the inventory with what was observed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from pooldocs.base.codes import Code
from pooldocs.base.findings import BadInput, Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed
from pooldocs.languages.host_lists import compress
from pooldocs.languages.yaml.patching import value_at
from pooldocs.languages.yaml.tree import Plain
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Gpu, Host, Pool, Sharing
from pooldocs.schedulers import scheduler_of
from pooldocs.schedulers.observation import Observation, SeenGpu, SeenHost, query_gpus
from pooldocs.sync import gpus, name_matching
from pooldocs.sync.cluster_rules import RulesComparer
from pooldocs.sync.differences import Comparison, Difference
from pooldocs.sync.draft import Draft
from pooldocs.sync.gpu_pairing import Pairing, is_replaced, pair, with_siblings_named
from pooldocs.sync.host_keys import fact_differences, keys_of, same_version, with_own_hostnames
from pooldocs.sync.identical_gpus import AmbiguousGpus
from pooldocs.sync.retired import with_retired_names
from pooldocs.sync.sharing import compare_sharing, keys_for

_MAX_SEPARATE_LINES = 3  # if more hosts than this have the same difference, they share one line


def merged_by_text(differences: Sequence[Difference]) -> Iterator[Difference]:
    """Yield the differences. Where many hosts have the same difference, they share one line."""
    groups = {one: same for same in grouped(differences, lambda one: (one.text, one.drift)) for one in same}
    for one in differences:
        same = groups[one]
        if len(same) <= _MAX_SEPARATE_LINES:
            yield one
        elif one is same[0]:
            edits = tuple(edit for other in same for edit in other.edits)
            yield replace(one, subject=compress(other.subject for other in same)[:300], edits=edits)


def _as_seen_by_a_job(host: Host, seen: SeenHost) -> SeenHost:
    """Mark output as partial if several GPUs seem to be gone. nvidia-smi then probably ran inside a job."""
    counted = [card for card in host.cards if not (card.instance or card.is_amd)]
    is_short = len(counted) - len(seen.cards) > 1 and not all(card.uuid for card in counted)
    return replace(seen, partial=True) if is_short else seen


class _PoolComparer:
    def __init__(self, draft: Draft, pool: Pool, observation: Observation) -> None:
        self.draft, self.pool, self.observation = draft, pool, observation
        self.path = ("pools", pool.name, "hosts")
        self.result = Comparison()
        self.rules = RulesComparer(draft, pool, observation, self.result)
        self.remarks: dict[str, list[str]] = {}  # the hosts that each remark is about
        self.split: list[tuple[str, SeenGpu]] = []  # GPUs with MIG instances that the output does not name
        self.undescribed: list[str] = []  # new hosts whose GPUs the output does not show
        self.known, self.new = name_matching.sort_hosts(pool, with_own_hostnames(observation.hosts))
        if observation.scheduler is None and scheduler_of(pool).CONFINES_JOBS:
            self.known = {host: _as_seen_by_a_job(host, seen) for host, seen in self.known.items()}
        self.exclusions = {card.uuid: card.exclude for card in pool.cards if card.uuid and card.exclude}
        self.moved = self.resolve_uuids()
        self.pairings = {
            host: pair([card for card in host.cards if card not in self.moved], seen.cards, seen.partial)
            for host, seen in self.known.items()
        }
        self.type_models = name_matching.TypeModels(pool, self.pairings.values())

    def remark(self, host: str, text: str) -> None:
        self.remarks.setdefault(text, []).append(host)

    def resolve_uuids(self) -> set[Gpu]:
        """Make sure that no UUID is written twice, and return the GPUs that have moved to another host."""
        listed_on = {card.uuid: card for pool in self.draft.inventory.pools for card in pool.cards if card.uuid}
        ours, moved, taken = set(self.pool.cards), set[Gpu](), set[str]()
        seen_on = {(host.name, card.uuid) for host, seen in self.known.items() for card in seen.cards}

        def resolved(name: str, card: SeenGpu) -> SeenGpu:
            if not card.uuid:
                return card
            old = listed_on.get(card.uuid)
            elsewhere = old if old and not (old in ours and old.host == name) else None
            if elsewhere and not self.observation.whole_pool:
                message = f"{card.uuid} is listed on {elsewhere.host}, and this output is said to be from {name}."
                fix = f"Check --host and --pool. If the GPU has moved, first remove it from {elsewhere.host}."
                raise BadInput(
                    Finding(Code.WRONG_HOST, self.draft.path.name, elsewhere.line, message, fix, subject=card.uuid)
                )
            if card.uuid in taken or (elsewhere and (old not in ours or (elsewhere.host, card.uuid) in seen_on)):
                self.remark(name, "A GPU has the same UUID as another, so its UUID is left out.")
                return replace(card, uuid=None, uuid_start=None)
            taken.add(card.uuid)
            moved.update([elsewhere] if elsewhere else [])
            return card

        for host, seen in self.known.items():
            self.known[host] = replace(seen, cards=tuple(resolved(host.name, card) for card in seen.cards))
        for name, seen in self.new.items():
            self.new[name] = replace(seen, cards=tuple(resolved(name, card) for card in seen.cards))
        return moved

    @cached_property
    def shared_entries(self) -> set[int]:
        hosts = [self.draft.written(*self.path, host.key) for host in self.pool.hosts]
        uses = Counter(id(entry) for host in hosts for entry in value_at(host, "gpus") or ())
        return {entry for entry, count in uses.items() if count > 1}

    def entries_for(self, name: str, host: SeenHost, new: Sequence[SeenGpu]) -> list[gpus.Entry] | None:
        """Return the entries for new GPUs, or None if the output hides the MIG instances that jobs really get."""
        split = [(name, card) for card in new if card.split]
        self.split += split
        return (
            None if split else gpus.new_entries((self.type_models.named(card, host) for card in new), self.exclusions)
        )

    def with_models(self, host: Host, seen: SeenHost, pairing: Pairing) -> Pairing:
        """Give a model to the GPUs that lack one, where other GPUs of the same type tell it."""
        if all(card.is_named for card in host.cards):
            return pairing
        if pairing.is_ambiguous:
            self.remark(host.name, "The output does not tell which GPU type is which model. `sync --probe` can.")
        if self.observation.scheduler:
            lacking = (card for card in pairing.pairs if not card.is_named)
            pairs = pairing.pairs | {card: self.type_models.named(pairing.pairs[card], seen) for card in lacking}
            if pairs != pairing.pairs:
                self.remark(
                    host.name, "The model is taken from the GPU type, and from similar hosts that have that type."
                )
            return replace(pairing, pairs=pairs)
        filled = with_siblings_named(pairing)
        if len(filled.pairs) > len(pairing.pairs):
            self.remark(host.name, "The output shows only some GPUs of a type. The others are taken to be the same.")
        # Without a model, a GPU that nvidia-smi does not show may be another maker's, or hidden from a job.
        return replace(filled, unseen=[card for card in filled.unseen if card.is_named])

    def compare_cards(self, host: Host, seen: SeenHost, pairing: Pairing) -> None:
        pairing, partial = self.with_models(host, seen, pairing), seen.partial
        added = self.entries_for(host.name, seen, pairing.new)
        # A scheduler does not show an excluded GPU that is hidden from it, and nvidia-smi does not show AMD's GPUs.
        hidden = bool(self.observation.scheduler)
        unseen = (card for card in pairing.unseen if not (card.exclude if hidden else card.is_amd))
        gone = [] if partial or added is None else list(unseen)
        if (ambiguous := AmbiguousGpus.among(pairing, gone)).cards:
            self.result.unnamed.append(ambiguous.question(self.pool))
            pairing, gone = ambiguous.without_guesses, [card for card in gone if card not in ambiguous.cards]
        gone += (card for card in host.cards if card in self.moved)
        for card, one in pairing.pairs.items():
            if card.exclude and is_replaced(card, one):
                kept = f"The GPU that replaces the {card.name} stays excluded ({card.exclude})."
                self.remark(host.name, f"{kept} Remove `exclude` from its entry if that no longer holds.")
        if gpus.may_differ(pairing, gone, self.observation.has_gres):
            path = (*self.path, host.name, "gpus")
            entries, shared = self.draft.written(*self.path, host.key, "gpus") or [], self.shared_entries
            self.result.differences += gpus.card_differences(
                host, path, entries, shared, pairing, gone, added or [], self.observation.has_gres
            )

    def compare_host(self, host: Host, seen: SeenHost) -> None:
        self.compare_cards(host, seen, self.pairings[host])
        self.result.differences += fact_differences(
            host, self.rules.with_other_partitions(host, seen), (*self.path, host.name)
        )
        expected = catalog.cuda_of_driver(host.driver) if host.driver else None
        if expected and seen.cuda and not seen.driver and seen.cuda != expected:
            doubt = f"The driver offers CUDA {seen.cuda}, which {host.driver} does not, so it may have changed."
            self.remark(host.name, f"{doubt} Give sync the output of `{query_gpus(host.driver)}`.")

    def add_host(self, name: str, seen: SeenHost, default: Sharing) -> None:
        if self.observation.names_undescribed_hosts and seen.partial:
            self.undescribed.append(name)
            return
        entries = self.entries_for(name, seen, seen.cards)
        if entries is not None:
            keys = keys_of(seen) | ({} if seen.sharing is None else keys_for(seen.sharing, default)) | {"gpus": entries}
            what = gpus.described(entries)
            text = f"host added, with {what or 'no GPU'}" + (f", driver {seen.driver}" if seen.driver else "")
            entry = {key: value for key, value in keys.items() if value}
            self.result.differences.append(Difference(name, text, (((*self.path, name), entry),)))

    def compare_missing(self, remove: bool) -> None:
        missing = [host for host in self.pool.hosts if host not in self.known]
        for host in missing:
            if remove:
                self.result.differences.append(Difference(host.name, "host gone", (((*self.path, host.name), None),)))
                continue
            self.rules.compare_unlisted(host)
            if self.moved.intersection(host.cards):
                self.compare_cards(host, SeenHost(partial=True), Pairing({}, [], []))
        if missing and not remove:
            self.result.notes.append(
                f"Missing from the pool's answer, and perhaps only switched off: {listed(missing, most=20)}."
                f" `--write --remove-missing` removes {'it' if len(missing) == 1 else 'them'}."
            )

    def compare_version(self) -> None:
        """Compare the scheduler's version. If the workers differ, the oldest decides what a job can rely on."""
        old, seen = self.pool.version, {host.version for host in self.observation.hosts if host.version}
        if seen and not (old and any(same_version(old, version) for version in seen)):
            new = min(seen, key=catalog.numbers)
            text = f"version changed from {old} to {new}" if old else f"version {new}"
            edit = ("pools", self.pool.name, "version"), new
            self.result.differences.append(Difference(f"pool {self.pool.name}", text, (edit,), drift=bool(old)))

    def compare(self, remove_missing: bool) -> Comparison:
        known = {host: seen.sharing for host, seen in self.known.items() if seen.sharing is not None}
        new = [seen.sharing for seen in self.new.values() if seen.sharing is not None]
        default, about_sharing = compare_sharing(self.pool, known, new)
        for host, seen in self.known.items():
            self.compare_host(host, seen)
        for name, seen in self.new.items():
            self.add_host(name, seen, default)
        for name, seen in [*((host.name, seen) for host, seen in self.known.items()), *self.new.items()]:
            if seen.remark:
                self.remark(name, seen.remark)
            if seen.partial and not self.observation.names_undescribed_hosts:
                self.remark(name, "The output does not show all its GPUs, so none is taken to be gone.")
        self.result.drop_kept(self.draft)
        self.result.differences = [*merged_by_text(self.result.differences), *about_sharing]
        self.rules.compare()
        if self.observation.whole_pool and self.observation.hosts:
            self.compare_missing(remove_missing)
            self.compare_version()
        self.result.drop_kept(self.draft)
        if self.undescribed:
            message = f"The inventory lacks {listed(self.undescribed)}, and this output does not show their GPUs."
            fix = "Give sync the output of `scontrol --all show nodes`."
            self.result.unnamed.append(Finding(Code.UNNAMED_CARD, self.observation.source, 1, message, fix))
        self.result.notes += (f"{listed(hosts)}: {text}" for text, hosts in self.remarks.items())
        self.result.unnamed += name_matching.split_findings(self.split, self.observation.source, self.pool)
        self.result.compared = len(self.observation.hosts) - len({host for host, _ in self.split})
        return self.result


def compare(draft: Draft, pool: Pool, observation: Observation, remove_missing: bool = False) -> Comparison:
    """Compare a pool with an observation whose hosts all have names. Raises BadInput if it is of another scheduler."""
    if observation.scheduler not in (None, pool.scheduler):
        message = f"{observation.source} comes from {observation.scheduler}, and pool {pool.name} is {pool.scheduler}."
        fix = f"Name another with --pool, or add one below `pools:`, with `scheduler: {observation.scheduler}`"
        raise BadInput(
            Finding(Code.WRONG_POOL, pool.file, pool.lines[""], message, f"{fix} and `hosts: {{}}`.", subject=pool.name)
        )
    if observation.scheduler is None and scheduler_of(pool).ADVERTISES_GPU_MEMORY:
        observation = replace(observation, hosts=tuple(map(gpus.with_nominal_memory, observation.hosts)))
    return _PoolComparer(draft, pool, observation).compare(remove_missing)


def updated(draft: Draft, pool: Pool, observation: Observation, comparison: Comparison, day: date) -> Draft:
    """Return the inventory with every difference applied, so that a second run finds nothing to write."""
    dated = [(("pools", pool.name, "updated"), Plain(day))]
    edited = draft.edited([*comparison.edits, *([] if draft.keeps(dated) else dated)])
    if comparison.differences and not all(card.uuid for card in pool.cards):
        # An edit can give a GPU an entry of its own, which then has room for its UUID.
        rest = compare(edited, edited.inventory.pools[pool.name], observation).edits
        edited = edited.edited(rest)
    return with_retired_names(edited, pool, observation)
