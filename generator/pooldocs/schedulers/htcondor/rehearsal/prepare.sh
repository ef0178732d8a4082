#!/bin/bash
# What installing the package leaves behind.
mkdir -p /var/{log,spool,lock,run}/condor /var/lib/condor/{execute,cred_dir}
mkdir -p /etc/condor/{passwords.d,tokens.d}
chmod 700 /etc/condor/{passwords.d,tokens.d}
