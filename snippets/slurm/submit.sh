job=$(sbatch --parsable gpu.sbatch | cut -d';' -f1)
echo "Submitted job $job"
squeue --jobs="$job"
