sudo systemctl disable --now condor
systemctl is-active condor
