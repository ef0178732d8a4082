sudo condor_drain slot1@no-such-worker
