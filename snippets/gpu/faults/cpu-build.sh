# A rehearsal's PyTorch is a real CPU-only build once the simulation is off.
job=$(condor_submit -terse gpu.submit -append 'environment = POOLDOCS_NO_SIMULATION=1' | cut -d. -f1)
condor_wait -wait 180 "log/gpu.$job.log"
grep 'CUDA is unavailable' "log/gpu.$job.err" && cat "log/gpu.$job.out"
