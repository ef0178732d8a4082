# A rehearsal shows this job a card that is older than any build has code for.
job=$(condor_submit -terse gpu.submit -append 'environment = POOLDOCS_FAULT=old-card' | cut -d. -f1)
condor_wait -wait 180 "log/gpu.$job.log"
cat "log/gpu.$job.err"
