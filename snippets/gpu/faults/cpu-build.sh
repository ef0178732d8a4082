# Once the simulation is off, a rehearsal's PyTorch serves as a CPU-only build.
job=$(condor_submit -terse gpu.submit -append 'environment = POOLDOCS_NO_SIMULATION=1' | cut -d. -f1)
condor_wait -wait 180 "log/gpu.$job.log"
grep 'CUDA is unavailable' "log/gpu.$job.err" && cat "log/gpu.$job.out"
