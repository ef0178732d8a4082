mkdir -p slurm-job/log
cd slurm-job
