condor_wait -wait 900 study.dag.dagman.log
grep -o 'EXITING WITH STATUS.*' study.dag.dagman.out
cat summary.txt
