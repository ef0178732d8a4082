"""A throw-away pool made from the inventory: real schedulers in a sandbox, with simulated GPUs."""

from pooldocs.run.rehearsal.pool import Rehearsal, rehearse
from pooldocs.run.rehearsal.stage import Stage, prepare_stage
from pooldocs.run.rehearsal.supplies import Supplies

__all__ = ["Rehearsal", "Stage", "Supplies", "prepare_stage", "rehearse"]
