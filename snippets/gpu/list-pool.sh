condor_status -gpus -compact
