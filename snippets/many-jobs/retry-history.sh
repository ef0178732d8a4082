condor_history "$flaky" -limit 1 -af JobStatus ExitBySignal ExitCode NumJobCompletions
