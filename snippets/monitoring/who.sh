nvidia-smi --query-compute-apps=gpu_uuid,pid,used_memory --format=csv
