mkdir -p elsewhere/log
cp matlab.submit run_matlab.sh elsewhere
job=$(cd elsewhere && condor_submit -terse matlab.submit | cut -d. -f1)
until [ "$(condor_q "$job" -af JobStatus)" = 5 ]; do sleep 0.5; done
condor_q "$job" -af HoldReason
condor_rm "$job"
