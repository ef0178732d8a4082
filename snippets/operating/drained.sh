until [ "$(condor_status "$worker" -af State Activity | sort -u)" = 'Drained Idle' ]; do sleep 1; done
condor_status "$worker" -af:h Name State Activity DrainReason
