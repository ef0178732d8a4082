condor_status -pool "$(hostname):9"
