job=$(condor_submit -terse probe.submit -append 'transfer_input_files = absent.txt' | cut -d. -f1)
until [ "$(condor_q "$job" -af JobStatus)" = 5 ]; do sleep 0.5; done
condor_release "$job"
until [ "$(condor_q "$job" -af JobStatus NumHolds)" = '5 2' ]; do sleep 0.5; done
condor_q "$job" -long | grep '^NumHolds '
condor_rm "$job"
