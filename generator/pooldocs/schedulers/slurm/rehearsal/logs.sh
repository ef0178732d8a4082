#!/bin/bash
grep -hE 'fatal:|error:' /var/log/slurm/*.log 2>/dev/null | tail -n 5 || true
