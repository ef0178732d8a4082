condor_wait -wait 600 "log/sweep.$sweep.log"
