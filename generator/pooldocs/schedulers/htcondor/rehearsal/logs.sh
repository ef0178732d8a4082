#!/bin/bash
grep -hE 'ERROR "|died due to|DENIED|exited with status [1-9][0-9]*$' /var/log/condor/{Master,Collector,Start}Log 2>/dev/null | tail -n 5 || true
