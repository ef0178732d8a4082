sudo ln -sf /usr/bin/false /usr/local/lib/sampler/pool
sudo systemctl restart sampler
until grep -F 'sampler_success{source="pool"} 0' /var/lib/prometheus/node-exporter/pool.prom; do sleep 0.5; done
sudo install pool.sh /usr/local/lib/sampler/pool
