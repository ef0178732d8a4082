"""The ads that an idle worker would publish, as far as the inventory can tell. None is a value that it lacks."""

from pooldocs import catalog
from pooldocs.inventory import Gpu, Host
from pooldocs.languages.classad import cuda_number

Ad = dict[str, str | float | None]

GPU_PROPERTIES = (
    *("Id", "DeviceUuid", "DeviceName", "Capability", "GlobalMemoryMb", "DeviceMemoryMb"),
    *("NvidiaDriver", "DriverVersion", "MaxSupportedVersion"),
)
SLOT_ATTRIBUTES = (
    *("Machine", "Name", "Arch", "OpSys", "Cpus", "TotalCpus", "Memory", "TotalMemory", "GPUs", "TotalGPUs"),
    *(f"GPUs_{name}" for name in GPU_PROPERTIES),
)


def gpu_ad(gpu: Gpu) -> Ad:
    cuda = catalog.cuda_of_driver(gpu.driver) if gpu.driver else None
    ad: Ad = {
        "Id": gpu.uuid and (gpu.uuid if gpu.uuid.startswith("MIG") else gpu.uuid[:12]),
        "DeviceUuid": gpu.uuid and gpu.uuid.removeprefix("GPU-"),
        "DeviceName": gpu.device_name,
        "Capability": gpu.capability,
        "GlobalMemoryMb": gpu.advertised_memory and gpu.advertised_memory.mib,
        "NvidiaDriver": gpu.driver,
        "DriverVersion": float(cuda) if cuda else None,
        "MaxSupportedVersion": cuda_number(cuda) if cuda else None,
    }
    if gpu.sharing.mode == "divide":
        ad["DeviceMemoryMb"] = gpu.memory and gpu.memory.mib
    return ad


def slot_ad(host: Host, machine: str) -> Ad:
    """A partitionable slot. It has `GPUs_NAME` only for a property on which all its cards agree."""
    offered, memory = len(host.cards) * host.sharing.shares, host.memory and host.memory.mib
    ad: Ad = {"Machine": machine, "Name": f"slot1@{machine}", "Arch": "X86_64", "OpSys": "LINUX"}
    ad |= {"Cpus": host.cpus, "TotalCpus": host.cpus, "Memory": memory, "TotalMemory": memory}
    ad |= {"GPUs": offered, "TotalGPUs": offered}
    cards = [gpu_ad(card) for card in host.cards]
    for name in cards[0] if cards else ():
        values = {card[name] for card in cards}
        if len(values) == 1 or None in values:
            ad[f"GPUs_{name}"] = None if None in values else values.pop()
    return ad
