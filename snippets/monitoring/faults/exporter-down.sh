sudo systemctl stop prometheus-node-exporter
curl -sS "http://$(condor_config_val IPV4_ADDRESS):9100/metrics" || true
sudo systemctl start prometheus-node-exporter
