#!/bin/bash
# Stands at an environment's path in a rehearsal: the host's own Python and PyTorch, on the CPU.
export PYTHONHOME=/opt/pooldocs/python
export PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}/opt/pooldocs/lib:/opt/pooldocs/packages
export LD_LIBRARY_PATH=/opt/pooldocs/libpython
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}
exec -a "$0" '/opt/pooldocs/@PROGRAM@' "$@"
