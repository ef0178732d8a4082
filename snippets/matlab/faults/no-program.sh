job=$(condor_submit -terse matlab.submit -append 'transfer_input_files = run_sine_area.sh' | cut -d. -f1)
condor_wait -wait 180 "log/matlab.$job.log"
cat "log/matlab.$job.err"
