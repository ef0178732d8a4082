#!/bin/bash
# Add to each line of the input the time at which it arrived.
while IFS= read -r line; do
    echo "${line%$'\r'}, arrived at $(date +%T)"
    last=$SECONDS
    first=${first:-$last}
done

if [ -z "$first" ]; then
    echo "Nothing arrived."
elif ((last - first < 2)); then
    echo "The lines arrived together: they were held back."
else
    echo "The lines arrived one by one."
fi
