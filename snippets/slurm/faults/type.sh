sbatch --gres=gpu:no-such-type:1 gpu.sbatch
