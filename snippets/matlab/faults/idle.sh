job=$(condor_submit -terse matlab.submit -append 'request_cpus = 100000' | cut -d. -f1)
condor_q -better-analyze "$job"
condor_rm "$job"
