condor_prio -p 10 "$job"
condor_q "$job" -af:h ClusterId JobPrio
condor_rm "$job"
