grep . results/medium.txt results/resumed.txt
cmp results/medium.txt results/resumed.txt && echo "The interrupted job reached the same result."
