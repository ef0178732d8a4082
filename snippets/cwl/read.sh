tail -n 1 "log/cwl.$job.err"
grep 'Execution host' "log/cwl.$job.out"
cat gpu-report.txt
