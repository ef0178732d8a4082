rm -f input.txt
job=$(condor_submit -terse probe.submit -append 'transfer_input_files = input.txt' | cut -d. -f1)
until [ "$(condor_q "$job" -af JobStatus)" = 5 ]; do sleep 1; done
condor_q -allusers -held -af:j Owner HoldReasonCode HoldReason
