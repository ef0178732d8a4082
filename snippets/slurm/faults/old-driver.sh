# A rehearsal shows this job a driver that is older than any build can use.
failed=$(POOLDOCS_FAULT=old-driver sbatch --parsable gpu.sbatch)
bash wait_for.sh "$failed"
cat "log/gpu.$failed.out"
