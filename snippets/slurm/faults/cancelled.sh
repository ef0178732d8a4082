# The job says through stderr, which is not held back, that it has printed.
program='import sys, time; print("lost"); print("printed", file=sys.stderr); time.sleep(600)'
failed=$(sed "s|count.py|-c '$program'|" count.sbatch | sbatch --parsable)
until grep -qs printed "log/count.$failed.out"; do sleep 0.2; done
scancel "$failed"
bash wait_for.sh "$failed"
grep -q lost "log/count.$failed.out" || cat "log/count.$failed.out"
