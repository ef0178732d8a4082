module load No-such-module/1.0
