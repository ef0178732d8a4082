"""Which hosts a step's output tells of. In doubt, it tells of a host."""

import re
from collections.abc import Iterator
from contextlib import suppress

from pooldocs.inventory import Host, Pool
from pooldocs.languages import host_lists
from pooldocs.schedulers import scheduler_of
from pooldocs.tutorial import Run, Save, Walk

_RANGE = re.compile(r"[\w.-]{0,253}\[[0-9,-]++\][\w.-]*+")


def _words(output: str) -> set[str]:
    """In lower case and without domains, with `k80-[01-02]` spelt out."""
    names = [output]
    for written in _RANGE.findall(output) if "[" in output else ():
        with suppress(ValueError):
            names += host_lists.expand(written)
    return set(re.findall(r"[\w-]+", " ".join(names).lower()))


def _shown_traits(host: Host, output: str, words: set[str]) -> Iterator[str]:
    """What is particular enough to be known when it is seen. A count or a number of CPUs is not."""
    texts = [host.driver, *(card.name.removeprefix("NVIDIA ") for card in host.cards)]
    texts += (card.uuid[4:12] for card in host.cards if card.uuid)
    yield from (text for text in texts if text and text in output)
    labels = [*host.partitions, *(card.gres for card in host.cards if card.gres)]
    labels += (str(size.mib) for size in (host.memory, *(card.memory for card in host.cards)) if size)
    yield from (label for label in labels if _words(label) <= words)


def _surveys(step: Run, walk: Walk) -> bool:
    """Whether the step, or a saved file that it names, asks the scheduler about its hosts."""
    files = (action.snippet for action in walk.actions if isinstance(action, Save))
    texts = [step.snippet.text, *(file.text for file in files if file.name in step.snippet.text)]
    return any(re.search(scheduler_of(walk.pool).SURVEY, text) for text in texts)


def _places(step: Run, pool: Pool) -> list[Host]:
    """The machine whose output is shown, where it is a worker."""
    if step.place.hosts:
        return [pool.hosts[step.place.hosts[0]]]
    if step.place.role == "gpu-workers":
        return [host for host in pool.hosts if host.cards][:1]
    return list(pool.hosts[:1]) if step.place.role == "workers" else []


def hosts_seen(step: Run, output: str, walk: Walk, job_host: Host | None) -> list[Host]:
    """Those that it ran on or names, and those that have a card, driver or partition which it shows."""
    pool, words = walk.pool, _words(output)
    named = [host for host in pool.hosts if host.short_name.lower() in words]
    if not named and _surveys(step, walk):
        return list(pool.hosts)
    seen = [*_places(step, pool), *named]
    explained = {trait for host in seen for trait in _shown_traits(host, output, words)}
    if job_host and (traits := set(_shown_traits(job_host, output, words)) - explained):
        seen.append(job_host)
        explained |= traits
    seen += (host for host in pool.hosts if not explained.issuperset(_shown_traits(host, output, words)))
    return list(dict.fromkeys(seen))
