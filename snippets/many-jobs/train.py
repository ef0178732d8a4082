"""Train a small network to fit a curved surface, and carry on from a checkpoint if there is one."""

import argparse
import math
import sys
import time
from pathlib import Path

import torch

CHECKPOINT = Path("checkpoint.pt")
CHECKPOINT_EXIT_CODE = 85

parser = argparse.ArgumentParser()
parser.add_argument("--device", required=True)
parser.add_argument("--rate", type=float, required=True, help="the learning rate")
parser.add_argument("--width", type=int, required=True, help="of the hidden layer")
parser.add_argument("--epochs", type=int, default=12)
parser.add_argument("--checkpoint-every", type=int, default=0, help="epochs; 0 is never")
parser.add_argument("--pause", type=float, default=0, help="seconds to rest after an epoch")
options = parser.parse_args()

print("PyTorch:", torch.__version__)
print("Build CUDA:", torch.version.cuda)
if options.device != "cpu":
    print("GPU:", torch.cuda.get_device_name(options.device))

# Random numbers are drawn on the CPU, so that they are the same on every worker.
torch.set_default_dtype(torch.float64)
torch.manual_seed(0)
inputs = (torch.rand(1024, 2) * 4 - 2).to(options.device)
targets = inputs[:, :1].sin() * inputs[:, 1:].cos()
model = torch.nn.Sequential(
    torch.nn.Linear(2, options.width),
    torch.nn.Tanh(),
    torch.nn.Linear(options.width, 1),
).to(options.device)
optimizer = torch.optim.SGD(model.parameters(), lr=options.rate, momentum=0.9)

done = 0
if CHECKPOINT.exists():
    saved = torch.load(CHECKPOINT, map_location="cpu")
    model.load_state_dict(saved["model"])
    optimizer.load_state_dict(saved["optimizer"])
    torch.set_rng_state(saved["random"])
    done = saved["epoch"]
    print(f"Resumed after epoch {done}")

for epoch in range(done + 1, options.epochs + 1):
    for batch in torch.randperm(len(inputs)).to(options.device).split(64):
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(model(inputs[batch]), targets[batch]).backward()
        optimizer.step()
    with torch.no_grad():
        loss = torch.nn.functional.mse_loss(model(inputs), targets).item()
    print(f"Epoch {epoch}: loss {loss:.8f}")
    if not math.isfinite(loss):
        sys.exit("The training diverged: lower the rate.")
    time.sleep(options.pause)

    if options.checkpoint_every and epoch % options.checkpoint_every == 0 and epoch < options.epochs:
        state = {
            "model": model.state_dict(),
            "optimizer": optimizer.state_dict(),
            "random": torch.get_rng_state(),
            "epoch": epoch,
        }
        # Write, then rename: a job that is killed here keeps its last whole checkpoint.
        torch.save(state, "checkpoint.new")
        Path("checkpoint.new").replace(CHECKPOINT)
        print(f"Saved a checkpoint after epoch {epoch}")
        sys.exit(CHECKPOINT_EXIT_CODE)

Path("result.txt").write_text(f"rate {options.rate} width {options.width} loss {loss:.8f}\n")
CHECKPOINT.unlink(missing_ok=True)
