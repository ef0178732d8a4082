chmod +x wait_for_line.sh
ticker=$(condor_submit -terse ticker.submit | cut -d. -f1)
./wait_for_line.sh "$ticker.0" "three lines" -stderr
./wait_for_line.sh "$ticker.1" "three lines" -stderr
