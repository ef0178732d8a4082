status=0
job=$(sbatch --parsable --wait check.sbatch) || status=$?
echo "Exit status: $status"
cat "log/check.${job%%;*}.out"
