condor_wait -wait 180 "log/gpu.$cluster.log"
