sed 's/torch.ones(128, 128,/torch.ones(1_000_000, 1_000_000,/' check_gpu.py >too_large.py
failed=$(sed 's/check_gpu.py/too_large.py/' gpu.sbatch | sbatch --parsable)
bash wait_for.sh "$failed"
cat "log/gpu.$failed.out"
