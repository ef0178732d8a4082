sudo install -m 644 prometheus.yml pool-rules.yml /etc/prometheus/
promtool check config /etc/prometheus/prometheus.yml &&
    sudo systemctl restart prometheus
