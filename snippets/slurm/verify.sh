bash wait_for.sh "$job"
scontrol show job "$job" | grep -oE '\b(JobState|ExitCode)=\S+'
cat "log/gpu.$job.out"
