"""The tutorials that ship with pooldocs, and which of them a site takes.

A file of the series goes by its path in this project's own site, such as `docs/gpu-job.md`. That is its *name*.
"""

from pooldocs.series.files import (
    ALIASES,
    HOME,
    PARENTS,
    REFERENCE,
    ROOT,
    all_texts,
    blocks_in,
    heading_in,
    names,
    page_names,
    text_of,
)
from pooldocs.series.lock import LOCK, Lock
from pooldocs.series.selection import Selection, selection_of
