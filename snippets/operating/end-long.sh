condor_rm "$long"
