job=$(condor_submit -terse probe.submit -append 'requirements = false' | cut -d. -f1)
condor_release "$job.0" || true
condor_rm "$job"
