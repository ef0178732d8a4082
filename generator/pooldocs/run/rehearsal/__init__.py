"""A rehearsal is a temporary pool made from the inventory: a real scheduler in a sandbox, with simulated GPUs."""

from pooldocs.run.rehearsal.batches import rehearse
from pooldocs.run.rehearsal.environment_sources import EnvironmentSources
from pooldocs.run.rehearsal.host_setup import prepare_base_system
from pooldocs.run.rehearsal.pool import Rehearsal
