#!/bin/bash
# The reader's terminal, after strict.sh. Runs each NUL-terminated step from stdin in this one shell, and after each
# prints NUL, the token $1, the report, NUL.
__token=$1
shift
exec 9<&0 </dev/null 2>&1
__report() { printf '\0%s %s %s %s\0' "$__token" "$@"; }
__report "$$" whole ''
while IFS= read -r -d '' -u 9 __step; do
    __begin
    # shellcheck disable=SC1091
    source /dev/fd/8 8<<<"$__step" 9<&-
    __finish "$?"
done
kill -KILL 0 # whatever the steps left running
