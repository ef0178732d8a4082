sudo condor_drain "$worker"
sudo condor_drain "$worker" || true
sudo condor_drain -cancel "$worker"
