#!/bin/bash
# Every machine gets the same MUNGE key. It protects nothing: the cluster has no way out.
(umask 077 && printf 'the key that the machines of a rehearsal share' >/etc/munge/munge.key)
# The daemons are started directly, since their unit files wait for systemd.
# A machine has a file of arguments for each daemon that it runs.
exec </dev/null
munged --force
for daemon in slurmctld slurmd; do
    if [ -f "/etc/slurm/$daemon.arguments" ]; then
        xargs -a "/etc/slurm/$daemon.arguments" "$daemon" >>"/var/log/slurm/$daemon.log" 2>&1
    fi
done
