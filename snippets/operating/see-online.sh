until condor_status "$worker" -af OfflineGPUs 2>/dev/null | grep -q undefined; do sleep 1; done
condor_status "$worker" -af:h State TotalGPUs OfflineGPUs
