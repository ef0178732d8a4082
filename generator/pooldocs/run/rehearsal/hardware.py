"""The machines and simulated GPUs of a rehearsal."""

import uuid
from collections.abc import Iterable, Iterator, Sequence

from pooldocs.pool import catalog
from pooldocs.pool.inventory import Gpu, Host, Pool
from pooldocs.schedulers import Machine
from pooldocs.tutorial import Run, Walk

MAX_WORKERS = 16  # a rehearsal has at most this many workers, unless its steps name more
_SLICES = 7  # MIG divides a GPU into at most this many slices


def _properties(host: Host) -> set[object]:
    """Return the properties for which a job or a step may need this worker."""
    cards = {
        (card.name, card.driver, card.driver_cuda, card.gres, card.sharing, bool(card.exclude)) for card in host.cards
    }
    return {*cards, *host.partitions, *host.features, bool(host.cards)}


def _workers(pool: Pool, needed: Iterable[Host]) -> list[Host]:
    """Choose one worker of each kind. If that is too many, prefer those that offer something that no other does."""
    chosen = dict.fromkeys(needed)
    firsts = [alike[0] for alike in pool.host_kinds]
    offered = {each for host in chosen for each in _properties(host)}
    distinctive = []
    for host in sorted(firsts, key=lambda host: bool(host.cards)):
        if not offered >= _properties(host):
            offered |= _properties(host)
            distinctive.append(host)
    for host in [*distinctive, *firsts]:
        if len(chosen) < MAX_WORKERS:
            chosen[host] = None
    return [host for host in pool.hosts if host in chosen]


def machines_for(pool: Pool, needed: Iterable[str]) -> list[Machine]:
    """Return the login host, the manager, each worker that is needed, and one worker of each other kind."""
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


def _invented_uuid(*seed: object) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, ".".join(map(str, seed))))


def _line(identifier: str, card: Gpu, mib: int, name: str) -> str:
    if not card.is_named:
        name = f"Simulated {name}"
    return f"{identifier} {card.capability or 7.5} {mib} {name}"


def _card_lines(host: Host) -> Iterator[str]:
    """Describe each GPU. The inventory does not say which MIG instances share a GPU, so they fill GPUs in turn."""
    parent, slices_left, mib_left = "", 0, 0
    for index, card in enumerate(host.cards):
        digits = card.uuid[4:] if card.uuid else _invented_uuid(index, host)
        if (instance := card.instance) is None:
            parent = ""
            yield _line(f"GPU-{digits}", card, int(card.memory or 16384), card.device_name)
            continue
        if instance.parent != parent or instance.slices > slices_left or instance.memory_mib > mib_left:
            known = catalog.find_card(instance.parent)
            size = (known and known.memory_mib) or instance.memory_mib * (_SLICES + 1) // instance.slices
            parent, slices_left, mib_left = instance.parent, _SLICES, size
            yield _line(f"GPU-{_invented_uuid('parent', index, host)}", card, size, parent)
        slices_left -= instance.slices
        mib_left -= instance.memory_mib
        yield _line(f"MIG-{digits}", card, int(card.memory or instance.memory_mib), card.device_name)


def cards_file(host: Host) -> str:
    """Return the file that the simulated driver reads. Facts that the inventory lacks get ordinary values."""
    generations = filter(None, (catalog.generation(card.capability) for card in host.cards))
    known = host.driver or (host.driver_cuda and catalog.toolkit_driver(host.driver_cuda))
    driver = known or min((g.last_driver for g in generations if g.last_driver), default="580") + ".0"
    return "\n".join([f"{driver} {catalog.least_cuda_of_driver(driver)}", *_card_lines(host)]) + "\n"


def needed_workers(walks: Sequence[Walk]) -> Iterator[str]:
    """Yield the name of each worker that these walks run on."""
    for walk in walks:
        for action in walk.actions:
            yield from action.place.hosts[:1]
            yield from action.workers if isinstance(action, Run) else ()
    yield from (walk.worker.name for walk in walks if walk.worker)
