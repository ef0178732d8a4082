first=$(condor_submit -terse sleep.submit | cut -d. -f1)
