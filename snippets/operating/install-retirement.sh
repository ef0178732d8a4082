sudo install -m 644 50-retirement.conf /etc/condor/config.d/
sudo systemctl reload condor
