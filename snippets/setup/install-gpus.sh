sudo install -m 644 40-gpus.conf /etc/condor/config.d/
search=$(condor_config_val MACHINE_RESOURCE_INVENTORY_GPUs)
sudo sh -c "$search" | grep -E 'DetectedGPUs|DeviceName'
