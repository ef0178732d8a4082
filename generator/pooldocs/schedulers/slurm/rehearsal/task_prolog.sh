#!/bin/bash
# Slurm numbers only the cards in gres.conf, and on a real node its cgroups hide the others. Without cgroups, a job
# needs the driver's numbers, in which the names of the device files end.
[ -n "${CUDA_VISIBLE_DEVICES-}" ] || exit 0
mapfile -t numbers < <(grep -o '[0-9]*$' /etc/slurm/gres.conf)
for position in ${CUDA_VISIBLE_DEVICES//,/ }; do
    cards+=,${numbers[position]}
done
echo "export CUDA_VISIBLE_DEVICES=${cards#,}"
