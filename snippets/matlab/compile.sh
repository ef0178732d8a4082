mkdir -p ~/matlab-build
mcc -m -R -singleCompThread -R -nodisplay -R -nojvm -d ~/matlab-build sine_area.m
