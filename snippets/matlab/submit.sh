chmod +x run_matlab.sh
cluster=$(condor_submit -terse matlab.submit | cut -d. -f1)
condor_wait -wait 600 "log/matlab.$cluster.log"
