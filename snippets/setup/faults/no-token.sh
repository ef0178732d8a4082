mkdir -p no-tokens
sudo env _CONDOR_SEC_TOKEN_DIRECTORY="$PWD/no-tokens" _CONDOR_SEC_TOKEN_POOL_SIGNING_KEY_FILE=/dev/null \
    condor_ping -type collector -verbose ADVERTISE_STARTD
