"""Matches observed names with the inventory's: which host is which, and which GPU model a Slurm type means."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.grouping import grouped
from pooldocs.base.wording import listed
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Gpu, Host, Pool
from pooldocs.schedulers.observation import LIST_GPUS, SeenGpu, SeenHost, query_gpus, same_size
from pooldocs.sync.gpu_pairing import Pairing


def _likeness(host: Host, seen: SeenHost) -> tuple[bool, int]:
    uuids = {card.uuid for card in host.cards if card.uuid}
    return host.name.lower() == str(seen.name).lower(), sum(card.uuid in uuids for card in seen.cards)


def sort_hosts(pool: Pool, seen: Sequence[SeenHost]) -> tuple[dict[Host, SeenHost], dict[str, SeenHost]]:
    """Return the observed hosts that the inventory has, and the new ones under the names that they will get."""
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


class TypeModels:
    """Finds the model of a GPU of which only the type was seen."""

    def __init__(self, pool: Pool, pairings: Iterable[Pairing]) -> None:
        cards = [(card.gres, card) for alike in pool.identical_hosts for card in alike[0].cards]
        cards += ((seen.gres, card) for pairing in pairings for card, seen in pairing.pairs.items())
        self._examples: dict[str, dict[Hashable, tuple[Gpu, Host]]] = defaultdict(dict)
        for label, card in cards:
            if label and card.is_named:
                host = pool.hosts[card.host]
                self._examples[label].setdefault((card.name, host.cpus, host.memory, host.features), (card, host))

    def named(self, card: SeenGpu, host: SeenHost) -> SeenGpu:
        """Name a GPU after the only model with its type on similar hosts, or else the only one in the catalog."""
        if card.name or not card.gres:
            return card
        everywhere, fitting = self._examples.get(card.gres, {}).values(), catalog.models_of_type(card.gres)
        examples = {gpu.name: gpu for gpu, other in everywhere if _is_similar(host, other)}
        if not examples and len(fitting) == 1:
            examples = {gpu.name: gpu for gpu, _ in everywhere}
            if not examples:
                return replace(card, name=fitting[0])
        if len(examples) != 1:
            return card
        (example,) = examples.values()
        return replace(card, name=example.name, memory=example.memory, capability=example.capability)


def _is_similar(seen: SeenHost, host: Host) -> bool:
    """Return whether two hosts are similar. One type, such as `a100`, may mean different models on different hosts."""
    return not (
        (seen.cpus and host.cpus and not same_size(seen.cpus, host.cpus))
        or (seen.memory and host.memory and not same_size(seen.memory, host.memory))
        or (seen.features and host.features and set(seen.features) != set(host.features))
    )


def _how_to_learn(pool: Pool, host: str, command: str) -> str:
    return (
        f"on {host}, run `{command} > gpus.txt`.\n"
        f"Then run `pooldocs sync gpus.txt --pool {pool.name} --host {host} --write`, and repeat this sync."
    )


def split_findings(split: Sequence[tuple[str, SeenGpu]], source: str, pool: Pool) -> list[Finding]:
    """Return a finding for each GPU model that is divided into MIG instances which the output does not show."""
    findings = []
    for alike in grouped(split, lambda found: found[1].name):
        hosts, (host, card) = listed(name for name, _ in alike), alike[0]
        message = f"On {hosts}, {card.name} is split into MIG instances, and this output does not name them."
        fix = f"To add them, {_how_to_learn(pool, host, LIST_GPUS)}"
        findings.append(Finding(Code.UNNAMED_CARD, source, 1, message, fix))
    return findings


def _why(card: Gpu) -> str:
    if not card.gres:
        return f"the model of a {'MIG instance' if card.instance else 'GPU'} is not known"
    fitting = listed(card.type_facts.models, "or", most=4)
    return f"the type label `{card.gres}` " + (f"could be {fitting}" if fitting else "names no model in the catalog")


def unknown_models(pool: Pool) -> list[Finding]:
    """Return a finding for each type of GPU whose model the inventory lacks, with the way to learn it."""
    findings = []
    for alike in grouped((kind for kind in pool.kinds if not kind.gpu.is_named), lambda kind: _why(kind.gpu)):
        card = alike[0].gpu
        generation = catalog.generation(card.capability)
        driver = card.driver or (generation.last_driver if generation else None)
        command = LIST_GPUS if card.instance else query_gpus(driver)
        message = f"On {listed(host for kind in alike for host in kind.hosts)}, {_why(card)}."
        fix = "These GPUs are kept without a `name`, and whatever depends on their model is not checked.\n"
        by_hand = _how_to_learn(pool, card.host, command)
        if card.is_amd:
            by_hand = "write the `name` that `rocminfo` prints."
        fix += f"To learn it, run `pooldocs sync --probe --write`. Or {by_hand}"
        findings.append(Finding(Code.UNNAMED_CARD, pool.file, card.line, message, fix))
    return findings
