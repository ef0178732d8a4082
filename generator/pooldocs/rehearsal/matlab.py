"""Provides matlab to a rehearsal."""

from collections.abc import Sequence

from pooldocs.inventory import Pool
from pooldocs.pages import Walk
from pooldocs.rehearsal.provision import Provision


def provide(pool: Pool, walks: Sequence[Walk]) -> Provision:
    return Provision()
