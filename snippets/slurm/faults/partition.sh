sbatch --partition=no-such-partition gpu.sbatch
