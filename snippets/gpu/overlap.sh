cat "log/share.$pair".[01].out
read -r host0 uuid0 start0 end0 <"log/share.$pair.0.out"
read -r host1 uuid1 start1 end1 <"log/share.$pair.1.out"
if [ "$host0 $uuid0" = "$host1 $uuid1" ] &&
    [ "$start0" -lt "$end1" ] && [ "$start1" -lt "$end0" ]; then
    echo "The two jobs overlapped on one card: $uuid0"
else
    echo "These two jobs did not share a card."
fi
