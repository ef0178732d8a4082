#!/bin/bash
# ready.sh N: succeed once the schedd answers and N workers have joined.
set -e
condor_q >/dev/null 2>&1
[ "$(condor_status -af Machine 2>/dev/null | sort -u | wc -l)" -ge "$1" ]
[ -n "$(condor_status -negotiator -af Name)" ]
