condor_status -master -af Machine MyAddress |
    sed -nE 's/^(\S+) <([0-9.]+):.*/- {targets: ["\2:9100"], labels: {machine: "\1"}}/p' |
    sort -u | sudo tee /etc/prometheus/pool-machines.yml
