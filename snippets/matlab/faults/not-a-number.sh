job=$(condor_submit -terse matlab.submit -append 'arguments = area.txt 1000' | cut -d. -f1)
condor_wait -wait 180 "log/matlab.$job.log"
cat "log/matlab.$job.err"
