"""An author marks a deliberate case in place, with `pooldocs: allow CODE` in a comment."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from pooldocs.base.files import read_text
from pooldocs.base.findings import BadInput, Finding
from pooldocs.inventory.loader import MAX_SIZE

_MARK = re.compile(r"pooldocs: *allow +([a-z, -]+)")


def without_allowed(findings: Iterable[Finding], site: Path) -> list[Finding]:
    """A mark covers its own line and the next. For a finding about a whole file, it may be on the second line."""

    @cache
    def lines(file: str) -> list[str]:
        with suppress(BadInput):
            return read_text(site / file, file, MAX_SIZE).split("\n")
        return []

    def allowed(finding: Finding) -> bool:
        if not finding.code.row.allowable:
            return False
        near = "\n".join(lines(finding.file)[max(finding.line - 2, 0) : max(finding.line, 2)])
        return any(finding.code in re.split("[, ]+", codes) for codes in _MARK.findall(near))

    return [finding for finding in findings if not allowed(finding)]
