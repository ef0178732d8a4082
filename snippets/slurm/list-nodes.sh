sinfo --format='%24P %.5D  %G'
