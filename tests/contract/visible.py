"""visible.py SETTING...: prints the UUIDs of the cards that PyTorch sees under each CUDA_VISIBLE_DEVICES."""

import json
import os
import subprocess
import sys

PROGRAM = """
import torch
count = torch.cuda.device_count() if torch.cuda.is_available() else 0
print("sees", *[f"GPU-{torch.cuda.get_device_properties(index).uuid}" for index in range(count)])
"""


def start(setting):
    env = {**os.environ, "CUDA_VISIBLE_DEVICES": setting}
    return subprocess.Popen([sys.executable, "-c", PROGRAM], env=env, stdout=subprocess.PIPE, text=True)


outputs = [start(setting).communicate()[0] for setting in sys.argv[1:]]
print(json.dumps([output.split("sees")[1].split() for output in outputs]))
