echo "CONDOR_HOST = $(hostname -f)" | tee 10-pool.conf
