#!/usr/bin/env bash
# Installs the programs that `make test` needs and this machine lacks, and says so.
set -euo pipefail

missing=()
for need in bwrap:bubblewrap mmdebstrap:mmdebstrap cc:gcc shellcheck:shellcheck git:git; do
    command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
done
command -v chromium-headless-shell chromium chromium-browser >/dev/null || missing+=(chromium)
[ -e /usr/include/stdio.h ] || missing+=(libc6-dev)
[ -e /usr/share/keyrings/debian-archive-keyring.gpg ] || missing+=(debian-archive-keyring)

if ((${#missing[@]})); then
    if ! command -v apt-get >/dev/null; then
        echo "Install these, or what your system calls them, and try again: ${missing[*]}" >&2
        exit 1
    fi
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    if apt-cache show chromium-headless-shell >/dev/null 2>&1; then # Debian has it, and the browser tests prefer it.
        missing=("${missing[@]/chromium/chromium-headless-shell}")
    fi
    echo "Installing with apt-get: ${missing[*]}"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

# Debian has no actionlint. Without it, the test of the workflows says that it was skipped.
if ! command -v actionlint >/dev/null && command -v micromamba >/dev/null; then
    echo "Installing actionlint from conda-forge into .venv"
    micromamba create --quiet --yes --prefix "$PWD/.venv/actionlint" --channel conda-forge actionlint
    ln -sf ../actionlint/bin/actionlint .venv/bin/
fi
