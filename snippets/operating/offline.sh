card=$(nvidia-smi --query-gpu=uuid --format=csv,noheader | head -n 1 | cut -c 1-12)
echo "OFFLINE_MACHINE_RESOURCE_GPUs = $card" | sudo tee /etc/condor/config.d/60-offline.conf
