job=$(condor_submit -terse gpu.submit -append 'require_gpus = DeviceName == "no such card"' | cut -d. -f1)
condor_wait -wait 1 "log/gpu.$job.log" || true
condor_q -better-analyze "$job"
condor_rm "$job"
