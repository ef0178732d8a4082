echo "Without -u: [$(condor_tail "$ticker.0")]"
echo "With -u:"
condor_tail "$ticker.1"
condor_rm "$ticker"
