mkdir -p many-jobs/log many-jobs/results
cd many-jobs
