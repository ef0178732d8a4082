condor_submit -dry-run - routine.submit | grep -i '^RequireGPUs'
