# A rehearsal shows this job a driver that is older than any build can use.
job=$(condor_submit -terse gpu.submit -append 'environment = POOLDOCS_FAULT=old-driver' | cut -d. -f1)
condor_wait -wait 180 "log/gpu.$job.log"
cat "log/gpu.$job.err"
