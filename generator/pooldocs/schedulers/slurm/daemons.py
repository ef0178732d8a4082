"""The configuration of a rehearsal's Slurm daemons."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pooldocs.inventory import Host, Pool
from pooldocs.languages.host_lists import compress
from pooldocs.schedulers.protocol import Machine
from pooldocs.schedulers.slurm.nodes import offered, partitions

REHEARSAL: Path = Path(__file__).with_name("rehearsal")
_UNNAMED = "rehearsal"  # the partition of hosts for which the inventory names none
_PORT = 6818
_ABSENT = 'NodeAddr=127.0.0.1 Port=6816 State=DOWN Reason="one host of a kind is rehearsed"'


def _size(host: Host) -> str:
    counts = Counter(f"gpu:{card.gres}" if card.gres else "gpu" for card in offered(host))
    gres = ",".join(f"{name}:{count}" for name, count in counts.items())
    size = f"CPUs={host.cpus or 16} RealMemory={int(host.memory or 65536)}"
    return f"{size} Gres={gres}" if gres else size


def _nodes(pool: Pool, machines: Sequence[Machine]) -> Iterator[str]:
    """Hosts without a machine are listed as down, so that a request may still name them."""
    places = {
        machine.worker: f"NodeAddr={machine.address} Port={_PORT + number}" for number, machine in enumerate(machines)
    }
    for host in pool.hosts:
        yield f"NodeName={host.name} {_size(host)} {places.get(host, _ABSENT)}"


def _partitions(pool: Pool) -> Iterator[str]:
    """The inventory does not say which is the default, so the first is."""
    names = partitions(pool)
    if not pool.hosts or any(not alike[0].partitions for alike in pool.host_kinds):
        names = [_UNNAMED, *names]
    for number, name in enumerate(dict.fromkeys(names)):
        members = compress(host.name for host in pool.hosts if name in (host.partitions or [_UNNAMED]))
        yield f'PartitionName={name} Nodes="{members}" Default={"NO" if number else "YES"}'


def _cards(host: Host) -> Iterator[str]:
    for card in offered(host):
        gres = f"Name=gpu Type={card.gres}" if card.gres else "Name=gpu"
        yield f"{gres} Flags=nvidia_gpu_env File=/var/lib/slurm/dev/nvidia{host.cards.index(card)}"


def rehearsal_files(pool: Pool, machines: Sequence[Machine], machine: Machine, bare: bool) -> dict[str, str]:
    controller = next(other for other in machines if other.manager)
    files = {
        "cgroup.conf": ["CgroupPlugin=disabled"],
        "task_prolog.sh": (REHEARSAL / "task_prolog.sh").read_text().splitlines(),
        "gres.conf": ["AutoDetect=off", *(_cards(machine.worker) if machine.worker else ())],
    }
    if not bare:
        files["slurm.conf"] = [
            (REHEARSAL / "slurm.conf").read_text().rstrip(),
            f"SlurmctldHost={controller.name}({controller.address})",
            *_nodes(pool, machines),
            *_partitions(pool),
        ]
    if machine.manager:
        files["slurmctld.arguments"] = ["-c"]
    if machine.worker:
        files["slurmd.arguments"] = ["-N", machine.worker.name]
    return {f"/etc/slurm/{name}": "\n".join(lines) + "\n" for name, lines in files.items()}
