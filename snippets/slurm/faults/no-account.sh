env -u SBATCH_ACCOUNT sbatch gpu.sbatch
