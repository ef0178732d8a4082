condor_wait -wait 180 "log/cwl.$job.log"
grep -o 'Normal termination.*' "log/cwl.$job.log"
