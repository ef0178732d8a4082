chmod +x hello.sh
cluster=$(condor_submit -terse hello.submit | cut -d. -f1)
condor_wait -wait 180 "hello.$cluster.log"
cat hello.out hello.err
