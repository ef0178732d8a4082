submitter=$(condor_userprio -allusers -af Name | grep -m 1 "^$USER@")
sudo condor_userprio -setfactor "$submitter" 500
sudo condor_userprio -setceiling "$submitter" 8
condor_userprio -negotiator -allusers -most
