sudo condor_drain -graceful -reason maintenance "$worker"
until condor_status "$worker" -af Draining | grep -q true; do sleep 1; done
condor_status "$worker" -af:h Name State Activity DrainReason
