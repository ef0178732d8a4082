#!/bin/bash
# as_job SCRIPT SUBMIT_LINES: run SCRIPT as a job, print its output and end with its status.
set -eu
job=$(mktemp -d worker-step.XXXXXX)
printf '#!/bin/bash\nset -eo pipefail\nexport PATH\nexec 2>&1\n%s' "$1" >"$job/step.sh"
chmod +x "$job/step.sh"
id=$(condor_submit -terse - <<END
executable = $job/step.sh
should_transfer_files = YES
request_memory = 512MB
output = $job/out
log = $job/log
$2
queue
END
)
condor_wait "$job/log" >/dev/null
cat "$job/out"
# The event log has the status at once; a job that was removed or killed has none.
status=$(sed -n 's/.*Normal termination (return value \([0-9]*\)).*/\1/p' "$job/log")
[ -n "$status" ] || echo "Job ${id%% *} did not end normally."
exit "${status:-1}"
