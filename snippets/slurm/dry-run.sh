sbatch --test-only gpu.sbatch
