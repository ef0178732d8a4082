#!/bin/bash
# Every machine gets the same MUNGE key. It protects nothing: the cluster has no way out.
(umask 077 && printf 'the key that the machines of a rehearsal share' >/etc/munge/munge.key)

# The daemons are started directly, since their unit files wait for systemd. Each returns a moment before it has left
# this shell's process group, which ends with the shell: hence setsid.
exec </dev/null
setsid --wait munged --force
for daemon in slurmctld slurmd; do
    if [ -f "/etc/slurm/$daemon.arguments" ]; then # only where the daemon belongs
        xargs -a "/etc/slurm/$daemon.arguments" setsid --wait "$daemon" >>"/var/log/slurm/$daemon.log" 2>&1
    fi
done
