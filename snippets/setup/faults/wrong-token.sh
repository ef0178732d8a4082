# A worker's token announces an access point.
mkdir -p wrong-token
sudo condor_token_create -identity condor@workers -authz ADVERTISE_STARTD | install -m 600 /dev/stdin wrong-token/token
sudo env _CONDOR_SEC_TOKEN_DIRECTORY="$PWD/wrong-token" condor_ping -type collector ADVERTISE_SCHEDD || true
rm -r wrong-token
grep DC_AUTHENTICATE /var/log/condor/CollectorLog | tail -n 3
