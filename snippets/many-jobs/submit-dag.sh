chmod +x summarise.sh
condor_submit_dag study.dag
