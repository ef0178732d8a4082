condor_history "$cluster" -limit 1 -af JobStatus ExitBySignal ExitCode
cat "log/matlab.$cluster.out" "log/matlab.$cluster.err"
