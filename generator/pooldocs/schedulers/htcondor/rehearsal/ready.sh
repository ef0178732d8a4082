#!/bin/bash
# ready.sh N: succeed once the schedd answers and N workers have joined.
set -e
condor_q >/dev/null 2>&1
[ "$(condor_status -af Machine 2>/dev/null | sort -u | wc -l)" -ge "$1" ]
[ -n "$(condor_status -negotiator -af Name)" ]
# Have the schedd meet the negotiator now. If each first calls the other at the same moment, both wait for 20 s.
condor_reschedule >/dev/null
