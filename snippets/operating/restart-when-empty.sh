sudo condor_drain -graceful -restart-on-completion "$worker"
until condor_status "$worker" -af OfflineGPUs | grep -qE 'GPU|MIG'; do sleep 1; done
condor_status "$worker" -af:h State TotalGPUs OfflineGPUs
