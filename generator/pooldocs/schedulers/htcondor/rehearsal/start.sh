#!/bin/bash
# Every machine gets the same signing key and a token made with it. The key protects nothing: the pool has no way out.
umask 077
printf 'the signing key of a rehearsal' >/etc/condor/passwords.d/POOL
condor_token_create -identity "condor@$(condor_config_val TRUST_DOMAIN)" >/etc/condor/tokens.d/pool
umask 022
systemctl start condor
