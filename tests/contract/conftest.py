"""What the simulator promises, as tests that a real card must pass too.

`make test-gpu` sets GPU_PYTHON to an interpreter with a CUDA build of PyTorch, and they run on this machine.
"""

import base64
import os
import shlex
import subprocess
from dataclasses import dataclass

import pytest

from pooldocs.run.rehearsal import Rehearsal
from support import host, pool_of


@dataclass
class Machine:
    bash: object  # from a script to all that it prints
    python: str
    driver_library: str

    def run(self, script):
        """Its exit status and output."""
        output, _, status = self.bash(f"if ({script}) 2>&1; then echo @0; else echo @$?; fi").rpartition("@")
        return int(status), output

    def output(self, script):
        status, output = self.run(script)
        assert status == 0, output
        return output

    def put(self, name, content):
        self.output(f"echo {base64.b64encode(content).decode()} | base64 -d >{shlex.quote(name)}")

    def ask(self, field):
        """Of each card."""
        return self.output(f"nvidia-smi --query-gpu={field} --format=csv,noheader,nounits").splitlines()


@pytest.fixture(scope="module")
def machine(request, tmp_path_factory):
    if python := os.environ.get("GPU_PYTHON"):
        folder = tmp_path_factory.mktemp("gpu")
        env = {name: value for name, value in os.environ.items() if name != "CUDA_VISIBLE_DEVICES"}
        env |= {"CUDA_DEVICE_ORDER": "PCI_BUS_ID", "CUDA_MODULE_LOADING": "EAGER"}

        def bash(script):
            return subprocess.run(["bash"], input=script, cwd=folder, env=env, capture_output=True, text=True).stdout

        yield Machine(bash, shlex.quote(python), "libcuda.so.1")
        return
    rehearsal = Rehearsal(request.getfixturevalue("stage"), pool_of({"a": host("L4", "T4")}))
    rehearsal.bare = True
    with rehearsal:
        yield Machine(lambda script: rehearsal.on("a", script), "/envs/0/bin/python", "/opt/pooldocs/driver/libcuda.so")
