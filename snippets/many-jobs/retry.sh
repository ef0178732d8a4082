chmod +x flaky.sh
flaky=$(condor_submit -terse retry.submit | cut -d. -f1)
condor_wait -wait 600 "log/flaky.$flaky.log"
cat log/flaky.out
