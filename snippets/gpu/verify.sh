condor_history "$cluster" -limit 1 -af JobStatus ExitBySignal ExitCode
cat "log/gpu.$cluster.out" "log/gpu.$cluster.err"
