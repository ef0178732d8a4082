short=$(condor_submit -terse probe.submit | cut -d. -f1)
until condor_q "$short" -af LastRejMatchReason | grep -v undefined; do sleep 1; done
condor_q -nobatch "$long" "$short"
