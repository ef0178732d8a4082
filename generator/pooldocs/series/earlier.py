"""What `init` wrote before it wrote a lock too. tools/earlier.py makes the archive, which never needs to change."""

import json
import lzma
from pathlib import Path

from pooldocs.series.lock import Lock

ARCHIVE = Path(__file__).with_name("earlier.json.xz")


def earlier_sites() -> list[Lock]:
    """Each as the lock that it would have had. The oldest is first."""
    archive = json.loads(lzma.decompress(ARCHIVE.read_bytes()))
    return [Lock({name: archive["texts"][index] for name, index in site.items()}) for site in archive["sites"]]
