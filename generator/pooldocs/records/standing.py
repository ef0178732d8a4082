"""What the records say of a walk today: its label, and which recorded output still holds."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass

from pooldocs import compat
from pooldocs.inventory import Gpu, Host, Pool
from pooldocs.records.format import Facts, Record, record_file
from pooldocs.tutorial import Run, Step, action_of
from pooldocs.tutorial.walks import Walk

Records = Mapping[str, Record]  # by file


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _what_runs(step: Step) -> object:
    """All that decides how a step goes, and none of its prose."""
    if (action := action_of(step)) is None:
        return None
    checks = (action.expect, action.exit, bool(action.untested)) if isinstance(action, Run) else action.snippet.name
    return action.snippet.text, action.place.role, action.skipped_live, checks


def _cards(walk: Walk, facts: Facts) -> list[Gpu]:
    """The cards that a record speaks for: the one that the job reported, as nearly as the inventory can tell."""
    host = walk.pool.find_host(facts.host) if facts.host else walk.worker
    if host is None or not (walk.uses_gpus or facts.model):
        return []
    usable = {kind.gpu.traits for kind in compat.kinds_for(walk.env, walk.model or walk.pool)}
    cards = [card for card in host.cards if card.traits in usable or (walk.model and card.name == walk.model.name)]
    return [card for card in cards if facts.uuid and card.uuid == facts.uuid] or cards


def basis(walk: Walk, facts: Facts) -> dict[str, str]:
    """What a record of this walk depends on. Other hosts and the prose are not part of it."""
    cards = _cards(walk, facts)
    replaced = bool(facts.uuid) and all(card.uuid not in (None, facts.uuid) for card in cards)
    return {
        "steps": _digest([runs for step in walk.steps if (runs := _what_runs(step))]),
        "pin": str(walk.env.build) if walk.env and (walk.uses_gpus or facts.torch) else "",
        "card": "; ".join(sorted({f"{card.name}, {card.memory}" for card in cards})) + " (another)" * replaced,
        "driver": "; ".join(sorted({card.driver or "unknown" for card in cards})),
        "sharing": "; ".join(sorted({str(card.sharing) for card in cards})),
    }


def _host_digest(host: Host) -> str:
    return _digest((host.driver, str(host.sharing), [(card.name, card.memory) for card in host.cards]))


def mentions(pool: Pool, output: str) -> dict[str, str]:
    """The hosts, models and cards that an output names. When one changes, the walk holds but this output does not."""
    hosts = filter(None, map(pool.find_host, sorted(set(re.findall(r"\w[\w.-]*\w|\w", output)))))
    names = sorted({kind.gpu.name for kind in pool.kinds if kind.gpu.name.removeprefix("NVIDIA ") in output})
    prefixes = set(re.findall(r"(?:GPU|MIG)-[0-9a-f]{8}", output))
    uuids = sorted(card.uuid for card in pool.cards if card.uuid and card.uuid[:12] in prefixes) if prefixes else []
    things = [*(f"model {name}" for name in names), *(f"card {uuid}" for uuid in uuids)]
    return {f"host {host.name}": _host_digest(host) for host in hosts} | dict.fromkeys(things, "")


@dataclass(frozen=True)
class Standing:
    walk: Walk
    current: tuple[Record, ...]  # the live one first
    expired: tuple[tuple[Record, tuple[str, ...]], ...]  # each with what has changed

    @property
    def label(self) -> str:
        if not self.current:
            return "Out of date" if self.expired else "Not run"
        if self.current[0].kind == "live":
            return "Ran on the pool" if self.current[0].passed else "Failed on the pool"
        return "Rehearsed" if self.current[0].passed else "Failed in rehearsal"

    def output(self, index: int) -> tuple[Record, str | None] | None:
        """A step's output and the record that it is from. The text is None if it names what has since changed."""
        position = sum(action_of(step) is not None for step in self.walk.steps[:index])
        for record in self.current:
            if position < len(record.steps) and (step := record.steps[position]).status != "skipped":
                text = "\n".join(step.output)
                still = mentions(self.walk.pool, text).items() >= step.mentions.items()
                return record, text if still else None
            if not record.passed:
                break  # an older pass must not fill in what a failed run never reached
        return None


def standing(walk: Walk, records: Records) -> Standing:
    current, expired = [], []
    for record in filter(None, (records.get(record_file(walk, "live")), records.get(record_file(walk, "rehearsal")))):
        if changed := tuple(key for key, now in basis(walk, record.facts).items() if record.basis.get(key) != now):
            expired.append((record, changed))
        else:
            current.append(record)
    return Standing(walk, tuple(current), tuple(expired))
