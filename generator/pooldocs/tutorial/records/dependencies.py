"""Chooses, when a record is written, the parts of the pool that its run depended on. In doubt, a part counts."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pooldocs.base.regex import regex
from pooldocs.languages import host_lists
from pooldocs.pool.inventory import Environment, Host, Pool
from pooldocs.schedulers import scheduler_of
from pooldocs.tutorial import Run, Save, Scope, Step, Walk
from pooldocs.tutorial.records.format import Facts, RecordKind
from pooldocs.tutorial.records.stated_facts import keys_of

_RANGE = regex(r"[\w.-]{0,253}\[[0-9,-]++\][\w.-]*+")


def _words(output: str) -> set[str]:
    """Return the words of an output in lower case and without domains, with `k80-[01-02]` spelt out."""
    names = [output]
    for written in _RANGE.findall(output) if "[" in output else ():
        with suppress(ValueError):
            names += host_lists.expand(written)
    return set(re.findall(r"[\w-]+", " ".join(names).lower()))


def _first_label(name: str | None) -> str:
    return (name or "").partition(".")[0].lower()


def _shown_traits(host: Host, output: str, words: set[str]) -> Iterator[str]:
    """Yield the host's distinctive facts that the output shows. A count, such as that of its CPUs, is too common."""
    texts = [host.driver, *(card.name.removeprefix("NVIDIA ") for card in host.cards)]
    texts += (card.uuid[4:12] for card in host.cards if card.uuid)
    yield from (text for text in texts if text and text in output)
    labels = [*host.partitions, *host.features, *(card.gres for card in host.cards if card.gres)]
    labels += (str(size.mib) for size in (host.memory, *(card.memory for card in host.cards)) if size)
    yield from (label for label in labels if _words(label) <= words)


def _surveys(step: Run, walk: Walk) -> bool:
    """Tell whether the step, or a saved file that it names, asks the scheduler about its hosts."""
    files = (action.snippet for action in walk.actions if isinstance(action, Save))
    texts = [step.snippet.text, *(file.text for file in files if file.name in step.snippet.text)]
    return any(re.search(scheduler_of(walk.pool).SURVEY, text) for text in texts)


def _hosts_of(step: Run, pool: Pool) -> list[Host]:
    """Return the machine whose output the page shows, if it is a worker."""
    if step.place.hosts:
        return [pool.hosts[step.place.hosts[0]]]
    if step.place.role == "gpu-workers":
        return [host for host in pool.hosts if host.cards][:1]
    return list(pool.hosts[:1]) if step.place.role == "workers" else []


def hosts_seen(step: Step, output: str, walk: Walk, facts: Facts) -> list[Host]:
    """Return the hosts that a step ran on or names, and those whose GPU, driver or partition its output shows."""
    if not (isinstance(step, Run) and output):
        return []
    pool, words = walk.pool, _words(output)
    job_host = pool.find_host(facts.host) if facts.host else None
    named = [host for host in pool.hosts if {host.short_name.lower(), _first_label(host.hostname)} & words]
    if not named and _surveys(step, walk):
        return list(pool.hosts)
    seen = [*_hosts_of(step, pool), *named]
    explained = {trait for host in seen for trait in _shown_traits(host, output, words)}
    if job_host and (traits := set(_shown_traits(job_host, output, words)) - explained):
        seen.append(job_host)
        explained |= traits
    seen += (host for host in pool.hosts if not explained.issuperset(_shown_traits(host, output, words)))
    return list(dict.fromkeys(seen))


def _text(walk: Walk, scope: Scope) -> str:
    return "\n".join(action.text for action in walk.actions_in(scope))


def _host_of_job(walk: Walk, facts: Facts, scope: Scope) -> Host | None:
    """Return the host that the job reported, or else the one that the walk is meant for."""
    needs_worker = walk.uses_gpus or any(action.place.role == "worker" for action in walk.actions_in(scope))
    return (facts.host and walk.pool.find_host(facts.host)) or (walk.worker if needs_worker else None)


def _environments_seen(walk: Walk, facts: Facts, scope: Scope) -> list[Environment]:
    own = [walk.env] if walk.env and (walk.uses_gpus or facts.versions) else []
    return list(dict.fromkeys([*own, *walk.environments_in(scope)]))


def _programs_seen(walk: Walk, scope: Scope) -> list[str]:
    """Return the keys under `software` whose name, path or release stands in a step."""
    text = _text(walk, scope).lower()
    programs = keys_of(walk.pool.entry.software).items()
    return sorted(name for name, keys in programs if any(str(sign).lower() in text for sign in (name, *keys.values())))


def _partitions_seen(walk: Walk, job_host: Host | None, scope: Scope, output: str) -> list[str] | None:
    """Return the partitions that a job can have gone to or that an output names. None means all, also later ones."""
    pool, text = walk.pool, _text(walk, scope)
    if pool.default_partition is None or re.search(scheduler_of(pool).SURVEY, text):
        return None
    hosts = [job_host, *(pool.hosts[name] for action in walk.actions_in(scope) for name in action.place.hosts)]
    used = {pool.default_partition.name, *(name for host in hosts if host for name in host.partitions)}
    words = _words(f"{text}\n{output}") | _words(re.sub(r"(?<=\s)-p", " ", text))  # as in `-pgpu`
    return [name for name in pool.partitions.by_name if name in used or _words(name) <= words]


def subjects(walk: Walk, facts: Facts, kind: RecordKind, scope: Scope, output: str) -> Iterator[str]:
    """Yield each thing that the run depended on, such as `driver gpu-a`. `output` is that of all steps."""
    yield from ["set-up"] if kind == "rehearsal" else []
    if host := _host_of_job(walk, facts, scope):
        yield from (f"{aspect} {host}" for aspect in ("card", "driver", "sharing", "host"))
    for env in _environments_seen(walk, facts, scope):
        yield from (f"{aspect} {env}" for aspect in ("pin", "installed", "environment"))
    yield from (f"program {name}" for name in _programs_seen(walk, scope))
    partitions = _partitions_seen(walk, host, scope, output)
    yield from ["partitions"] if partitions is None else ["default", *(f"partition {name}" for name in partitions)]
