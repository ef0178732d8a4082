condor_tail "$sweep.0"
