sudo systemctl restart condor
until sudo grep -s -m 1 'Failed to authenticate' /var/log/condor/MasterLog; do sleep 1; done
