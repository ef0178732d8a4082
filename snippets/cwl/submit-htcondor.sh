rm -f gpu-report.txt
chmod +x run_cwl.sh
job=$(condor_submit -terse cwl.submit | cut -d. -f1)
condor_wait -wait 180 "log/cwl.$job.log"
grep -o 'Normal termination.*' "log/cwl.$job.log"
