nvidia-smi --query-gpu=index,uuid,name,driver_version --format=csv
