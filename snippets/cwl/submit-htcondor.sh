rm -f gpu-report.txt
chmod +x run_cwl.sh
job=$(condor_submit -terse cwl.submit | cut -d. -f1)
echo "Submitted cluster $job"
