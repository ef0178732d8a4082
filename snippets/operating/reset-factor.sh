sudo condor_userprio -setfactor "$submitter" "$(condor_config_val DEFAULT_PRIO_FACTOR)"
sudo condor_userprio -setceiling "$submitter" -1
