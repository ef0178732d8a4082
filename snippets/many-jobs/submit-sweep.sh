chmod +x run_train.sh
sweep=$(condor_submit -terse sweep.submit | cut -d. -f1)
condor_q -nobatch "$sweep"
