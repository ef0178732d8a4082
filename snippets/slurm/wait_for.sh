#!/bin/bash
# wait_for.sh JOB: return once the job has left the queue.
while [ -n "$(squeue --noheader --jobs="$1")" ]; do
    sleep 2
done
