#!/bin/bash
# Stands where the lab has cwltool: the real one, run by the host's own Python. It is told this path as its own.
export PYTHONHOME=/opt/pooldocs/python PYTHONPATH=/opt/pooldocs/cwltool LD_LIBRARY_PATH=/opt/pooldocs/libpython
exec '/opt/pooldocs/@PROGRAM@' -SP -c 'import sys, cwltool.main as m; del sys.argv[0]; sys.exit(m.run())' "$0" "$@"
