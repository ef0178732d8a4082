cluster=$(condor_submit -terse gpu.submit | cut -d. -f1)
echo "Submitted cluster $cluster"
condor_q -nobatch "$cluster"
