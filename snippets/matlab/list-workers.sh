condor_status -compact -af:h Machine TotalCpus TotalMemory TotalGPUs
