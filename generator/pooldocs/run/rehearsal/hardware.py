"""The machines and simulated cards of a rehearsal."""

import uuid
from collections.abc import Iterable

from pooldocs import catalog
from pooldocs.inventory import Gpu, Host, Pool
from pooldocs.schedulers import Machine


def machines_for(pool: Pool, named: Iterable[str]) -> list[Machine]:
    """The login host, the manager, one worker for each kind of host, and each worker that a step names."""
    login = pool.login or "submit"
    manager = pool.manager or login
    workers = dict.fromkeys([*(alike[0] for alike in pool.host_kinds), *(pool.hosts[name] for name in named)])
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
