sudo install sampler.sh /usr/local/bin/sampler
sudo install -m 644 sampler.service /etc/systemd/system/
sudo systemctl daemon-reload
sudo systemctl enable --now sampler
systemctl is-active sampler
