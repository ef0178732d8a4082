failed=$(sed 's|^exec .*|exec /no/such/python check_gpu.py|' gpu.sbatch | sbatch --parsable)
bash wait_for.sh "$failed"
scontrol show job "$failed" | grep -oE '\b(JobState|ExitCode)=\S+'
