"""Fits a job's CPUs and memory to the workers on which it can run."""

from collections.abc import Sequence
from typing import NamedTuple

from pooldocs.base.wording import counted, listed
from pooldocs.pool.compat import JobSize, Span
from pooldocs.pool.inventory import Host, Memory, Pool
from pooldocs.schedulers.htcondor.matching import match
from pooldocs.schedulers.htcondor.site_lines import site_commands, site_requirements
from pooldocs.schedulers.htcondor.submit_file import assignment_in, mib_in
from pooldocs.schedulers.protocol import NoRoom

_STEP = 128  # MiB. A worker rounds each request up to a multiple of this, and must then still have so much.


class FittedSize(NamedTuple):
    workers: tuple[Host, ...]  # the workers that have room for the job
    lines: str  # its `request_cpus` and `request_memory`, unless a job line has them


def _admitted(pool: Pool, workers: Sequence[Host], request: Sequence[str]) -> list[Host]:
    """Return the workers that meet the `requirements` among the pool's job lines, and whose START admits the job."""
    needs = site_requirements(pool)
    if not needs and not any(host.start for host in workers):
        return list(workers)
    attributes = [line for line in site_commands(pool).values() if line.lower().startswith(("+", "my."))]
    requirements = " && ".join([*needs, "Arch isnt undefined"])  # naming `Arch` admits all processors
    text = "\n".join([*attributes, *request, f"requirements = {requirements}", "queue"])
    found = match(text, pool.file, pool)[0]
    refused = {each.name if isinstance(each, Host) else each.host for same in found.refused.values() for each in same}
    return [host for host in workers if host.name not in refused]


def _span(wanted: Span | None, line: str | None, given: int | None) -> Span:
    """Return what the job can ask for. `given` is the amount in the pool's `line`, if that is a plain number."""
    if line is None:
        return wanted or Span(0, 0)
    if wanted and given is not None and given < wanted.least:
        raise NoRoom(f"every job must have `{line}`, and this one needs more")
    return Span(given or 0, given or 0)


def _offer(host: Host, ram: Span, cpus: Span) -> tuple[int, int]:
    """Return the MiB and CPUs that a job could get on a worker. What the inventory lacks is taken to be enough."""
    mib = min(host.memory // _STEP * _STEP, ram.wanted) if host.memory else ram.wanted
    return int(mib), min(host.cpus or cpus.wanted, cpus.wanted)


def fitted(pool: Pool, workers: Sequence[Host], size: JobSize, gpus: int) -> FittedSize:
    """Ask for as much of what the job wants as one of these workers has. Raises NoRoom."""
    if not workers:
        raise NoRoom("no worker has the processors or the GPUs that it needs")
    cpus_line, ram_line = map(site_commands(pool).get, ("requestcpus", "requestmemory"))
    given_cpus = assignment_in(cpus_line or "")[1]
    cpus = _span(size.cpus, cpus_line, int(given_cpus) if given_cpus.isdecimal() else None)
    ram = _span(size.ram, ram_line, mib_in(assignment_in(ram_line or "")[1], "m"))
    offers = {host: _offer(host, ram, cpus) for host in workers}
    enough = {offer for offer in offers.values() if offer[0] >= ram.least and offer[1] >= cpus.least}
    if not enough:
        needs = [counted(cpus.least, "CPU")] if cpus.least > 1 else []
        needs += [f"{Memory(ram.least).exactly} of RAM"] if ram.least else []
        raise NoRoom(f"the job needs {listed(needs)}, and no suitable worker has that much")
    for mib, cores in sorted({*enough, (int(ram.least), cpus.least)}, reverse=True):  # START may admit only less
        lines = [f"request_cpus = {cores}"] if size.cpus and not cpus_line else []
        if size.ram and not ram_line:
            lines.append(f"request_memory = {f'{mib}MB' if mib % 1024 else f'{mib // 1024}GB'}")
        with_room = [host for host, offer in offers.items() if offer[0] >= mib and offer[1] >= cores]
        request = [f"request_gpus = {gpus}", *lines, *filter(None, [cpus_line, ram_line])]
        if admitted := _admitted(pool, with_room, request):
            return FittedSize(tuple(admitted), "\n".join(lines))
    if required := site_requirements(pool):
        raise NoRoom(f"every job must have `requirements = {' && '.join(required)}`, which no suitable worker meets")
    raise NoRoom(f"the START policy of {listed(with_room)} does not admit it")
