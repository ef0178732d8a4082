"""Gives what was seen the inventory's names: which host is which, and which model a type label means."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pooldocs import catalog
from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed
from pooldocs.inventory import Gpu, Host, Pool
from pooldocs.schedulers.observation import LIST_CARDS, SeenCard, SeenHost, query_cards
from pooldocs.sync import labels
from pooldocs.sync.pairing import Pairing


def _likeness(host: Host, seen: SeenHost) -> tuple[bool, int]:
    uuids = {card.uuid for card in host.cards if card.uuid}
    return host.name.lower() == str(seen.name).lower(), sum(card.uuid in uuids for card in seen.cards)


def sort_hosts(pool: Pool, seen: Sequence[SeenHost]) -> tuple[dict[Host, SeenHost], dict[str, SeenHost]]:
    """Those that the inventory has, and the new ones by the name that they get."""
    claims, new = defaultdict(list), list[SeenHost]()
    for one in seen:
        claims[pool.find_host(str(one.name))].append(one)
    known = {}
    for host, namesakes in claims.items():
        if host:  # two domains may each have a `node1`
            known[host] = namesakes[0] if len(namesakes) == 1 else max(namesakes, key=lambda s: _likeness(host, s))
        new += (one for one in namesakes if host is None or one is not known[host])
    names = [*(str(one.name) for one in new), *pool.hosts.by_name]
    taken = Counter(name.lower().partition(".")[0] for name in names)
    all_short = bool(pool.hosts) and not any("." in host.name for host in pool.hosts)

    def name(one: SeenHost) -> str:
        short = str(one.name).partition(".")[0]
        return short if all_short and taken[short.lower()] == 1 and not short.isdigit() else str(one.name)

    return known, {name(one): one for one in new}


class Labels:
    """A type label means the one model that has it in this pool, or else the one in the catalog that it fits."""

    def __init__(self, pool: Pool, pairings: Iterable[Pairing]) -> None:
        cards = [(kind.gpu.gres, kind.gpu) for kind in pool.kinds]
        cards += ((seen.gres, card) for pairing in pairings for card, seen in pairing.pairs.items())
        self._examples: dict[str, dict[str, Gpu]] = defaultdict(dict)
        for label, card in cards:
            if label:
                self._examples[label].setdefault(card.name, card)

    def named(self, card: SeenCard) -> SeenCard:
        if card.name or not card.gres:
            return card
        examples = self._examples.get(card.gres, {})
        names = tuple(examples) or labels.candidates(card.gres)
        if len(names) != 1:
            return card
        example = examples.get(names[0])
        if example is None:
            return replace(card, name=names[0])
        return replace(card, name=example.name, memory=example.memory, capability=example.capability)


def is_unnamed(card: SeenCard) -> bool:
    return not card.name or bool(card.split)


def _why(card: SeenCard) -> str:
    if card.split:
        return f"{card.name} is split into MIG instances, and this output does not name them"
    if card.gres:
        fitting = listed(labels.candidates(card.gres), "or")
        return f"the type label `{card.gres}` " + (
            f"could be {fitting}" if fitting else "names no model in the catalog"
        )
    return f"this output does not name the model of a {'MIG instance' if card.instance else 'card'}"


def unnamed_findings(unnamed: Sequence[tuple[str, SeenCard]], source: str, pool: Pool) -> list[Finding]:
    """One for each cause, with the hosts that it concerns."""
    findings = []
    for alike in grouped(unnamed, lambda found: _why(found[1])):
        host, card = alike[0]
        known, models = pool.hosts.by_name.get(host), map(catalog.find_card, labels.candidates(card.gres or "?"))
        lasts = (catalog.generation(model.capability) for model in models if model)
        driver = (known and known.driver) or next((each.last_driver for each in lasts if each), None)
        command = LIST_CARDS if card.split or card.instance else query_cards(driver)
        message = f"On {listed(name for name, _ in alike)}, {_why(card)}."
        fix = (
            f"On {host}, run `{command} > cards.txt`.\n"
            f"Then run `pooldocs sync cards.txt --pool {pool.name} --host {host} --write`, and this sync again."
        )
        if re.match(r"(?i)amd|radeon|mi\d", card.gres or ""):
            fix = f"Add {host} to the inventory, with the card's `name`, `gres` and `capability`. Then sync again."
        findings.append(Finding(Code.UNNAMED_CARD, source, 1, message, fix))
    return findings
