failed=$(sbatch --parsable --output=/proc/not-writable gpu.sbatch)
bash wait_for.sh "$failed"
scontrol show job "$failed" | grep -oE '\b(JobState|ExitCode)=\S+'
