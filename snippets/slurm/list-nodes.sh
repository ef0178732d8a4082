sinfo --format='%12P %28G %.5D  %N'
