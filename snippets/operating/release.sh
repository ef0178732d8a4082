echo 'some data' >input.txt
condor_release "$job"
condor_wait -wait 180 "probe.$job.log"
cat "probe.$job.out"
