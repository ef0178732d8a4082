# A rehearsal shows this job a card that is older than any build has code for.
failed=$(POOLDOCS_FAULT=old-card sbatch --parsable gpu.sbatch)
bash wait_for.sh "$failed"
cat "log/gpu.$failed.out"
