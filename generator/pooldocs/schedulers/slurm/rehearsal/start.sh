#!/bin/bash
# Every machine gets the same MUNGE key. It protects nothing: the cluster has no way out.
(umask 077 && printf 'the key that the machines of a rehearsal share' >/etc/munge/munge.key)

# The daemons are started directly, since their unit files wait for systemd. Each returns a moment before it has left
# this shell's process group, which ends with the shell: hence setsid.
exec </dev/null
setsid --wait munged --force
if [ -f /etc/slurm/slurmdbd.conf ]; then bash -e "${0%/*}/accounting.sh"; fi
for daemon in slurmctld slurmd; do
    if [ -f "/etc/slurm/$daemon.arguments" ]; then # only where the daemon belongs
        xargs -a "/etc/slurm/$daemon.arguments" setsid --wait "$daemon" >>"/var/log/slurm/$daemon.log" 2>&1
    fi
done

if [ -f /etc/slurm/slurmdbd.conf ]; then
    until scontrol ping >/dev/null && sacctmgr show tres | grep -q gpu; do sleep 0.1; done
    xargs -a /etc/slurm/after-the-controller -L 1 sacctmgr --immediate
    until scontrol show assoc_mgr flags=assoc | grep -q 'UserName=member'; do sleep 0.1; done
fi
