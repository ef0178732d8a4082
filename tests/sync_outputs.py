"""Output of the programs that sync reads."""

from pathlib import Path

import pytest

from pooldocs.base.findings import BadInput
from pooldocs.sync import read_output

CAPTURED = {path.name: path.read_text() for path in (Path(__file__).parent / "sync/captured").iterdir()}
LONG, JSON = CAPTURED["condor-25.14-status-busy.long"], CAPTURED["condor-25.14-status-busy.json"]
NODES = CAPTURED["slurm-22.05-scontrol-show-nodes.txt"]
ONE, TWO = "GPU-1a2b3c4d-1111-4aaa-8bbb-000000001080", "GPU-9c0d1e2f-3333-4aaa-8bbb-000000002400"
CSV = f"""\
name, uuid, memory.total [MiB], driver_version
NVIDIA GeForce GTX 1080, {ONE}, 8192 MiB, 560.35.03
NVIDIA TITAN RTX, {TWO}, 24220 MiB, 560.35.03
"""
LIST = f"GPU 0: NVIDIA GeForce GTX 1080 (UUID: {ONE})\nGPU 1: NVIDIA TITAN RTX (UUID: {TWO})\n"
XML = f"""\
<?xml version="1.0" ?>
<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">
<nvidia_smi_log>
  <driver_version>560.35.03</driver_version>
  <attached_gpus>1</attached_gpus>
  <gpu id="0"><product_name>NVIDIA TITAN RTX</product_name><uuid>{TWO}</uuid>
    <bar1_memory_usage><total>256 MiB</total></bar1_memory_usage>
    <fb_memory_usage><total>24220 MiB</total></fb_memory_usage></gpu>
</nvidia_smi_log>
"""
GOOD = {name: text for name, text in CAPTURED.items() if "compact" not in name} | {"csv": CSV, "list": LIST, "xml": XML}


def hosts(text):
    return read_output(text, "out.txt").hosts


def refusal(text):
    with pytest.raises(BadInput) as caught:
        hosts(text)
    return caught.value.findings[0]
