mkdir -p matlab-job/log
cd matlab-job
