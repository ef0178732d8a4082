chmod +x ask.sh
echo "Jobs:"
./ask.sh 'sum by (state) (condor_jobs)'
echo "Cores:"
./ask.sh 'sum by (state) (condor_slot_cpus)'
