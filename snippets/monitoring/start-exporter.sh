echo "ARGS=--web.listen-address=$(condor_config_val IPV4_ADDRESS):9100" |
    sudo tee /etc/default/prometheus-node-exporter

# After a reboot, that address must exist before the exporter starts.
sudo mkdir -p /etc/systemd/system/prometheus-node-exporter.service.d
printf '%s\n' '[Unit]' Wants=network-online.target After=network-online.target |
    sudo tee /etc/systemd/system/prometheus-node-exporter.service.d/network.conf >/dev/null

sudo systemctl daemon-reload
sudo systemctl restart prometheus-node-exporter
