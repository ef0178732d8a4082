condor_submit job.submit
condor_wait -wait 180 job-NUMBER.log
