assigned=$(sed -n 's/^Assigned card: //p' "log/cwl.$job.out")
seen=$(sed -n 's/^CUDA_VISIBLE_DEVICES: //p' gpu-report.txt)
if [ -n "$assigned" ] && [ "$assigned" = "$seen" ]; then
    echo "The tool saw only the assigned card: $seen"
else
    echo "The job was assigned '$assigned', and the tool saw '$seen'."
fi
