mkdir -p operating
cd operating
condor_status -compact
condor_q -allusers -totals
