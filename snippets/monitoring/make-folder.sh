mkdir -p monitoring/log
cd monitoring
