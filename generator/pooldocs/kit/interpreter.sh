#!/bin/bash
# Stands for an environment's Python in a rehearsal: the host's own, with the environment's packages.
export PYTHONHOME=/opt/pooldocs/python
export PYTHONPATH=${PYTHONPATH:+$PYTHONPATH:}/opt/pooldocs/lib@PACKAGES@
export LD_LIBRARY_PATH=/opt/pooldocs/libpython
exec -a "$0" '/opt/pooldocs/@PROGRAM@' "$@"
