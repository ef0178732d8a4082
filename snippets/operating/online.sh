sudo rm /etc/condor/config.d/60-offline.conf
sudo systemctl restart condor
