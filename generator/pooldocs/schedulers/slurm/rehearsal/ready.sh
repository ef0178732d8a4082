#!/bin/bash
# ready.sh N: succeed once the controller answers and N nodes have registered. One that has not ends in `*`.
set -e
nodes=$(sinfo --noheader --Node --format='%N %t' 2>/dev/null)
[ "$(sort -u <<<"$nodes" | grep -c ' idle$' || true)" -ge "$1" ]
