{ echo; cat gpu.sbatch; } >blank-line.sbatch
sbatch blank-line.sbatch
