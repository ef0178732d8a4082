rm -f worker.token access-point.token
