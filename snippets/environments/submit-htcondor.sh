chmod +x check.sh
job=$(condor_submit -terse check.submit | cut -d. -f1)
condor_wait -wait 900 "log/check.$job.log"
grep -o 'Normal termination.*' "log/check.$job.log"
cat "log/check.$job.out" "log/check.$job.err"
