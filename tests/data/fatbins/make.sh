#!/bin/bash
# Makes the files beside it from kernel.cu. It takes nvcc 12.9, whose targets span Maxwell to Blackwell, and no GPU.
set -eu
cd "$(dirname "$0")"
for target in sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90 sm_90a sm_100f sm_120 compute_75 compute_90; do
    nvcc --fatbin -Xfatbin -compress-all -gencode "arch=compute_${target#*_},code=$target" -o "$target.fatbin" kernel.cu
done
