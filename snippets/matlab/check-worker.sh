slot=$(condor_history "$cluster" -limit 1 -af LastRemoteHost)
gpus=$(condor_status "${slot#*@}" -limit 1 -af 'TotalGPUs ?: 0')
echo "The job ran on ${slot#*@}, which offers $gpus GPUs."
