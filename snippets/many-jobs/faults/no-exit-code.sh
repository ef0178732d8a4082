printf '#!/bin/sh\nexit 85\n' >stops.sh
job=$(condor_submit -terse executable=stops.sh log=log/stops.log should_transfer_files=YES -queue 1 </dev/null | cut -d. -f1)
condor_wait -wait 180 log/stops.log
until condor_history "$job" -limit 1 -af JobStatus ExitBySignal ExitCode | grep .; do sleep 0.5; done
