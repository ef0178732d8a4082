"""Maintains a pool's `retired` names: a name that disappears is added, and one that comes back is removed."""

from collections.abc import Iterable, Iterator

from pooldocs.languages import host_lists
from pooldocs.languages.yaml.patching import Edit
from pooldocs.pool import catalog
from pooldocs.pool.inventory import Pool
from pooldocs.schedulers.observation import Observation
from pooldocs.sync.draft import Draft


def _names(pool: Pool) -> dict[str, Iterable[str]]:
    return {
        "partitions": pool.partitions.by_name,
        "hosts": pool.hosts.by_name,
        "qos": pool.qos.by_name,
        "features": dict.fromkeys(name for host in pool.hosts for name in host.features),
    }


def _models(pool: Pool) -> dict[str, catalog.Designation]:
    """Return the pool's GPU models by name. A GPU whose model is not known goes by its Slurm type."""
    names = (gpu.name if gpu.is_named else gpu.gres or "" for gpu in pool.cards)
    return {name: model for name in names if "," not in name and (model := catalog.designation_of(name))}


def _wanted_models(items: list[str], before: Pool, after: Pool) -> list[str]:
    """Return the new list of retired GPU models. A model is not gone if it only has a fuller name now."""
    present = set(_models(after).values())
    gone = [name for name, model in _models(before).items() if not any(map(model.fits, present))]
    back = present - set(_models(before).values())
    still_gone = (
        name for name in items if not ((model := catalog.designation_of(name)) and any(map(model.fits, back)))
    )
    return list(dict.fromkeys([*still_gone, *gone]))


def _seen_names(observation: Observation) -> dict[str, set[str]]:
    hosts, rules = observation.hosts, observation.rules
    return {
        "partitions": {*(each.name for each in rules.partitions), *(n for h in hosts for n in h.partitions or ())},
        "hosts": {str(host.name) for host in hosts},
        "qos": {each.name for each in rules.qos},
        "features": {name for host in hosts for name in host.features or ()},
    }


def _wanted(key: str, items: list[str], gone: list[str], back: set[str]) -> list[str]:
    """Return the new list for one key. A range of hosts stays as written unless one of its hosts comes back."""
    if key != "hosts":
        return list(dict.fromkeys(name for name in (*items, *gone) if name not in back))
    wanted, listed = [], set[str]()
    for item in items:
        names = host_lists.expand(item)
        wanted += host_lists.ranges(name for name in names if name not in back) if back.intersection(names) else [item]
        listed.update(names)
    return [*wanted, *host_lists.ranges(name for name in gone if name not in listed)]


def _edits(edited: Draft, before: Pool, observation: Observation) -> Iterator[Edit]:
    after, path = edited.inventory.pools[before.name], ("pools", before.name, "retired")
    old, new, seen = _names(before), _names(after), _seen_names(observation)
    wanted = {
        key: _wanted(key, items, [name for name in old[key] if name not in new[key]], seen[key] & set(new[key]))
        for key, items in after.retired
        if key in old
    }
    wanted["gpus"] = _wanted_models(after.retired.gpus, before, after)
    if not any(wanted.values()) and any(items for _, items in after.retired):
        yield path, None
        return
    for key, items in after.retired:
        if wanted[key] == items:
            continue
        if wanted[key] and isinstance(edited.written(*path, key), list):  # item by item, so that comments stay
            yield from (((*path, key, index), None) for index, item in enumerate(items) if item not in wanted[key])
            yield from (((*path, key, item), item) for item in wanted[key] if item not in items)
        else:
            yield (*path, key), wanted[key] or None


def with_retired_names(edited: Draft, before: Pool, observation: Observation) -> Draft:
    """Update `retired`. `edited` has the observed differences applied, and `before` is the pool without them."""
    return edited.edited(edit for edit in _edits(edited, before, observation) if not edited.keeps([edit]))
