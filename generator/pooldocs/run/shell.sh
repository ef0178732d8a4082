#!/bin/bash
# The reader's terminal. Runs each NUL-terminated step from stdin in this one shell, and after each prints
# NUL, the token $1, the exit status and the command that failed, NUL.
__token=$1
shift
exec 9<&0 </dev/null 2>&1
set -E -o pipefail
printf '\0%s %s \0' "$__token" "$$"
trap 'printf "\0%s %s exit\0" "$__token" "$?"' EXIT
# A failing command ends its step, but not the shell as `set -e` would. 141 is a writer whose reader, such as
# `head`, has seen enough.
trap '__status=$?; if ((__status != 141 && ${#BASH_SOURCE[@]})); then : "${__failed:=$BASH_COMMAND}"; return "$__status"; fi' ERR
while IFS= read -r -d '' -u 9 __step; do
    __failed=
    # shellcheck disable=SC1091
    source /dev/fd/8 8<<<"$__step" 9<&-
    printf '\0%s %s %s\0' "$__token" "$(($? == 141 ? 0 : $?))" "$__failed"
done
kill -KILL 0 # whatever the steps left running
