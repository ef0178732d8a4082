mkdir -p cwl-job/log
cd cwl-job
