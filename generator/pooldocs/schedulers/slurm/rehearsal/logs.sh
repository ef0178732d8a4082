#!/bin/bash
# The errors that are left out come from the sandbox itself or from the nodes that it lacks, and are harmless.
grep -hE 'fatal:|error:' /var/log/slurm/*.log 2>/dev/null | grep -vE 'setresuid|innodb|CANCELLED AT|_fwd_tree_thread' | tail -n 5 || true
