#!/bin/bash
# card_history.sh JOB: the free memory on a job's card, from a minute before it started until a minute after it ended.
set -euo pipefail
job=${1:?Give the ID of a job, such as 12.0}
facts=(AssignedGPUs 'RemoteHost ?: LastRemoteHost' JobCurrentStartDate
    'JobStatus == 2 ? time() : EnteredCurrentStatus')
found=$(condor_q "$job" -limit 1 -af "${facts[@]}")
[ "$found" ] || found=$(condor_history "$job" -limit 1 -af "${facts[@]}")
read -r cards slot start end <<<"${found//, /,}"
if [ "${cards:-undefined}" = undefined ]; then
    echo "Job $job is not known, has not started, or was given no card." >&2
    exit 1
fi

now=$(date +%s)
step=$(((end - start) / 1000 * 10 + 10)) # longer steps for longer jobs: about 100 rows at most
for card in $(tr , '\n' <<<"$cards" | sort -u); do
    curl -fsS --max-time 60 "http://$(condor_config_val CONDOR_HOST):9090/api/v1/query_range" \
        --data-urlencode "query=min_over_time(gpu_memory_free_bytes{machine='${slot##*@}', uuid=~'$card.*'}[${step}s])" \
        -d start=$((start - 60)) -d end=$((end + 60 < now ? end + 60 : now + step - 1)) -d step="$step" |
        jq -r --argjson start "$start" '
            .data.result[0] // error("Prometheus has no samples of this card from that time.")
            | "\(.metric.name) on \(.metric.machine): \(.metric.uuid)",
              "Seconds since the job started, Free memory (MiB)",
              (.values[] | "\(.[0] - $start), \(.[1] | tonumber / 1048576)")'
done
