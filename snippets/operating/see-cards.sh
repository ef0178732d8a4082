until condor_status "$worker" -af DetectedGPUs 2>/dev/null | grep -qE 'GPU|MIG'; do sleep 1; done
condor_status "$worker" -af:h State TotalGPUs DetectedGPUs
