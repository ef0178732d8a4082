grep -o 'Job executing\|Job was evicted\|Job terminated\.' "log/train.$long.log"
cat log/resumed.out log/resumed.err
