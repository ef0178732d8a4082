sudo systemctl stop condor
condor_q
