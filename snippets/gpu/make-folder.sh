mkdir -p gpu-job/log
cd gpu-job
