sudo systemctl enable --now condor
