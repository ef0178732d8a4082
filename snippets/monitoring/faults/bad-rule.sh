sed 's/ > 0$/ >/' /etc/prometheus/pool-rules.yml >bad-rules.yml
promtool check rules bad-rules.yml
