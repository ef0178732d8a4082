"""The configuration of a rehearsal's HTCondor daemons."""

from collections.abc import Sequence
from pathlib import Path

from pooldocs.pool.inventory import Pool
from pooldocs.schedulers.htcondor.ads import arch_name
from pooldocs.schedulers.protocol import Machine, Setup

REHEARSAL: Path = Path(__file__).with_name("rehearsal")


def rehearsal_files(pool: Pool, machines: Sequence[Machine], machine: Machine, setup: Setup) -> dict[str, str]:
    overlay = [(REHEARSAL / "overlay.conf").read_text(), f"NETWORK_INTERFACE = {machine.address}"]
    overlay.append(f"ARCH = {arch_name(machine.worker.arch if machine.worker else pool.arch)}")
    if not setup.stock_intervals:
        overlay.append((REHEARSAL / "intervals.conf").read_text())
    if not machine.manager:
        # A daemon takes a local address with its own port for one of its family, and loses seconds finding out.
        overlay.append(f"SHARED_PORT_PORT = {9619 + machines.index(machine)}")
    roles = [f"CONDOR_HOST = {next(other.full_name for other in machines if other.manager)}"]
    if machine.manager:
        roles.append("use role : get_htcondor_central_manager")
    if machine.login:
        roles.append("use role : get_htcondor_submit")
    if worker := machine.worker:
        overlay += [f"NUM_CPUS = {worker.cpus or 16}", f"MEMORY = {int(worker.memory or 65536)}"]
        roles.append("use role : get_htcondor_execute")
    if worker and worker.has_only_nvidia_gpus:
        sharing = f"-{worker.sharing.mode} {worker.sharing.shares}" if worker.sharing else ""
        roles += ["use feature : GPUs", f"GPU_DISCOVERY_EXTRA = -properties {sharing}"]
    files = {"/etc/condor/condor_config.local": overlay}  # read last, after config.d
    if not setup.bare:
        files["/etc/condor/config.d/50-rehearsal.conf"] = roles
    return {path: "\n".join(lines) + "\n" for path, lines in files.items()}
