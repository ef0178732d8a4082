chmod +x run_gpu.sh
