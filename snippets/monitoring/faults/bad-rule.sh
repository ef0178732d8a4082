sed 's/ > 0$/ >/' pool-rules.yml >bad-rules.yml
promtool check rules bad-rules.yml
