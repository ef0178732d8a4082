#!/bin/sh
# wait_for_line.sh JOB TEXT [-stderr]: wait until a job has printed TEXT.
job=$1 text=$2
shift 2
# Status 1 is idle, 2 is running, and 6 is sending files.
while condor_q "$job" -af JobStatus | grep -q '^[126]$'; do
    condor_tail "$@" "$job" 2>/dev/null | grep -F "$text" && exit
    sleep 1
done
echo "Job $job has ended or is held, and was not seen to print: $text" >&2
exit 1
