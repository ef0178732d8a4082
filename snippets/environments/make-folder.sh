mkdir -p environment-check/log
cd environment-check
