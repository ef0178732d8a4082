condor_history "$cluster" -limit 1 -af LastRemoteHost AssignedGPUs
card=$(condor_history "$cluster" -limit 1 -af AssignedGPUs)
