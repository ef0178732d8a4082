condor_status -master -af Machine MyAddress |
    sed -E 's/^(\S+) <([0-9.]+):.*/- {targets: ["\2:9100"], labels: {machine: "\1"}}/' |
    sort -u | sudo tee /etc/prometheus/pool-machines.yml
