chmod +x card_history.sh
./card_history.sh "$first.0"
