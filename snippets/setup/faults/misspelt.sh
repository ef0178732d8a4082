echo 'use role : Worker' >misspelt.conf
CONDOR_CONFIG=$PWD/misspelt.conf condor_config_val DAEMON_LIST
