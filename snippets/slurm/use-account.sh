account=$(sacctmgr --noheader --parsable2 show user "$USER" format=defaultaccount)
export SBATCH_ACCOUNT="$account" SLURM_ACCOUNT="$account" SALLOC_ACCOUNT="$account"
echo "Jobs from this terminal are charged to $account"
