condor_history "$sweep" -limit 3 -af:j JobStatus ExitBySignal ExitCode Args | sort
grep . results/*.txt
