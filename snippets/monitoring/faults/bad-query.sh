./ask.sh 'condor_jobs{state=running}'
