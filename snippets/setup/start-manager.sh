sudo systemctl enable condor
sudo systemctl restart condor
until condor_status -negotiator -af Machine 2>/dev/null | grep .; do sleep 1; done
sudo stat -c '%A %s bytes %n' /etc/condor/passwords.d/POOL
