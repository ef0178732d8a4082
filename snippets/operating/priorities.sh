until condor_userprio -allusers -af Name | grep -q "^$USER@"; do sleep 1; done
condor_userprio -allusers -priority
