sudo condor_drain -cancel "$worker"
