sed 's/$/\r/' gpu.sbatch >windows.sbatch
sbatch windows.sbatch
