sinfo --format='%#P %.5D  %G'
