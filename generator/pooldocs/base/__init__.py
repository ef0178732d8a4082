"""What every part needs: findings and their codes, files, the cache and wording."""
