#!/bin/bash
# Every 30 seconds, runs each source and leaves its output where the node exporter reads it.
shopt -s nullglob
folder=/var/lib/prometheus/node-exporter
mkdir -p "$folder"
while true; do
    sleep 30 &
    for source in /usr/local/lib/sampler/*; do
        name=${source##*/}
        draft=$folder/$name.new
        if timeout -k 5 20 "$source" >"$draft"; then
            echo "sampler_success{source=\"$name\"} 1" >>"$draft"
        else
            echo "sampler_success{source=\"$name\"} 0" >"$draft"
        fi
        mv "$draft" "$folder/$name.prom"
    done
    wait
done
