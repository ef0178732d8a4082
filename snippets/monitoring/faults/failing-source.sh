sudo mv /usr/local/lib/sampler/pool pool.working
sudo ln -s /usr/bin/false /usr/local/lib/sampler/pool
sudo systemctl restart sampler
until grep -F 'sampler_success{source="pool"} 0' /var/lib/prometheus/node-exporter/pool.prom; do sleep 0.5; done
sudo mv pool.working /usr/local/lib/sampler/pool
