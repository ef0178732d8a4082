"""Print a line every second for ten minutes."""

import sys
import time

for second in range(600):
    print("tick", second)
    if second == 2:
        print("I have printed three lines.", file=sys.stderr)
    time.sleep(1)
