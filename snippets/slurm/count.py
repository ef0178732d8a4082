"""Stands in for a training loop: three steps, two seconds apart."""

import time

for step in (1, 2, 3):
    if step > 1:
        time.sleep(2)
    print(f"step {step}: printed at {time.strftime('%X')}")
