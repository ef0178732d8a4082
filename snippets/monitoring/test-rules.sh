promtool check rules pool-rules.yml
promtool test rules pool-rules-test.yml
