chmod +x share_card.sh
pair=$(condor_submit -terse card="${card#GPU-}" share.submit | cut -d. -f1)
condor_wait -wait 180 "log/share.$pair.log"
