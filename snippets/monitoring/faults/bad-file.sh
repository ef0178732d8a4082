echo 'this is no metric' | sudo tee /var/lib/prometheus/node-exporter/bad.prom >/dev/null
curl -sS --retry 20 --retry-delay 1 --retry-connrefused "http://$(condor_config_val IPV4_ADDRESS):9100/metrics" | grep '^node_textfile_scrape_error'
sudo rm /var/lib/prometheus/node-exporter/bad.prom
