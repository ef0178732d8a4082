cp ~/matlab-build/sine_area ~/matlab-build/run_sine_area.sh .
ls
