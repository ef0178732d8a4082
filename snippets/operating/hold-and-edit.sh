job=$(condor_submit -terse seconds=3600 probe.submit | cut -d. -f1)
condor_hold "$job" -reason 'needs more memory'
condor_qedit "$job" RequestMemory 128
condor_q "$job" -af:h JobStatus RequestMemory HoldReason
condor_release "$job"
