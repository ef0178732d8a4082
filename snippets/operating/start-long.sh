chmod +x probe.sh
long=$(condor_submit -terse seconds=3600 probe.submit | cut -d. -f1)
until grep 'Job executing' "probe.$long.log" >/dev/null; do sleep 1; done
condor_q -nobatch "$long"
