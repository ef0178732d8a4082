global:
  scrape_interval: 10s
  evaluation_interval: 30s

rule_files:
  - pool-rules.yml

scrape_configs:
  - job_name: pool
    file_sd_configs:
      - files: [pool-machines.yml]
