sacctmgr --noheader --parsable2 show associations user="$USER" format=account | sort -u
