sudo install -m 644 10-pool.conf 20-security.conf /etc/condor/config.d/
condor_config_val -verbose CONDOR_HOST
