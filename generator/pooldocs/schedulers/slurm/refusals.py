"""Slurm's messages for a refusal that will pass by itself. They are from its releases 22.05 and 26.05."""

import re

from pooldocs.base.regex import regex

OUT_OF_REACH = regex(
    r"Unable to contact slurm controller|Unable to establish control|standby mode|timed out|Zero Bytes were transmitted"
    r"|Communication \w+ failure|Message \w+ failure|Unexpected message received|Connection refused"
    r"|Protocol authentication error|[Aa]uthentication (?:credential|failure)|Incompatible versions|Protocol version"
    r"|Could not establish a configuration source|Unable to process configuration file|System submissions disabled"
    r"|Rate limit exceeded|Resource temporarily unavailable|Unable to create job record"
)
NOT_NOW = regex(
    r"Requested nodes are busy|Required node not available|due to maintenance reservation"
    r"|Licenses currently unavailable|MaxSubmitJob|GrpSubmitJob"
)
# `sync` reports a partition that stays closed, and a site's own filter may announce maintenance in its own words.
_CLOSED = regex(r"Required partition not available|(?i:\bmaintenance\b)|Grp\w+Minutes")
# After the same words without `error:`, srun goes on waiting.
_ERROR = regex(r"^(?:s(?:batch|run|alloc|queue|cancel|acct|info|control): (?:error|fatal)|slurm_\w+ error): .*", re.M)


def temporary_refusal(output: str) -> str:
    lines = (line.strip() for line in _ERROR.findall(output))
    return next((line for line in lines if any(each.search(line) for each in (OUT_OF_REACH, NOT_NOW, _CLOSED))), "")
