until sacct --jobs="$job" --noheader --format=State | grep -q COMPLETED; do sleep 1; done
sacct --jobs="$job" --allocations --format=JobID,Account,Partition,QOS,Elapsed,State,ExitCode
