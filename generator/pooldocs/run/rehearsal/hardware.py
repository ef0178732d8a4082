"""The machines and simulated cards of a rehearsal."""

import uuid
from collections.abc import Iterable

from pooldocs import catalog
from pooldocs.inventory import Gpu, Host, Pool
from pooldocs.schedulers import Machine

MAX_WORKERS = 16  # of one rehearsal, unless its steps name more


def _novelties(host: Host) -> set[object]:
    """What a job or a step may need a worker for."""
    cards = {(card.name, card.driver, card.gres, card.sharing, bool(card.exclude)) for card in host.cards}
    return {*cards, *host.partitions, bool(host.cards)}


def _workers(pool: Pool, needed: Iterable[Host]) -> list[Host]:
    """One of each kind. Where those are too many, first the ones that offer what no other does."""
    chosen = dict.fromkeys(needed)
    firsts = [alike[0] for alike in pool.host_kinds]
    offered = {novelty for host in chosen for novelty in _novelties(host)}
    novel = []
    for host in sorted(firsts, key=lambda host: bool(host.cards)):
        if not offered >= _novelties(host):
            offered |= _novelties(host)
            novel.append(host)
    for host in [*novel, *firsts]:
        if len(chosen) < MAX_WORKERS:
            chosen[host] = None
    return [host for host in pool.hosts if host in chosen]


def machines_for(pool: Pool, needed: Iterable[str]) -> list[Machine]:
    """The login host, the manager, each worker that is needed, and one worker for each other kind of host."""
    login = pool.login or "submit"
    manager = pool.manager or login
    workers = _workers(pool, (pool.hosts[name] for name in needed))
    roles = {name: pool.find_host(name) or name for name in (login, manager)}
    machines = []
    for number, who in enumerate(dict.fromkeys([*roles.values(), *workers])):
        address, worker = f"127.0.{1 + number // 250}.{1 + number % 250}", who if isinstance(who, Host) else None
        full_name = str(who) if "." in str(who) else f"{who}.{login.partition('.')[2] or 'pool.example'}"
        machines.append(Machine(str(who), full_name, address, who == roles[login], who == roles[manager], worker))
    return machines


def _uuid(card: Gpu, index: int) -> str:
    return "GPU-" + (card.uuid[4:] if card.uuid else str(uuid.uuid5(uuid.NAMESPACE_DNS, f"{index}.{card.host}")))


def cards_file(host: Host) -> str:
    """For the simulated driver. What the inventory leaves unknown gets a plain value, since a card must have one."""
    generations = filter(None, (catalog.generation(card.capability) for card in host.cards))
    driver = host.driver or min((g.last_driver for g in generations if g.last_driver), default="580") + ".0"
    lines = [f"{driver} {catalog.cuda_of_driver(driver)}"]
    for index, card in enumerate(host.cards):
        lines.append(f"{_uuid(card, index)} {card.capability or 7.5} {int(card.memory or 16384)} {card.device_name}")
    return "\n".join(lines) + "\n"
