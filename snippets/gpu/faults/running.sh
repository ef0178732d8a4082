job=$(condor_submit -terse executable=/bin/sleep arguments=600 transfer_executable=false -queue 1 </dev/null | cut -d. -f1)
until [ "$(condor_q "$job" -af JobStatus)" = 2 ]; do sleep 0.5; done
condor_q -nobatch "$job" | grep 'Total for query'
condor_rm "$job"
