"""A throw-away pool made from the inventory: real schedulers in a sandbox, with simulated GPUs."""

from pooldocs.run.rehearsal.environments import install_packages
from pooldocs.run.rehearsal.pool import Rehearsal, rehearse
from pooldocs.run.rehearsal.stage import Stage, prepare_stage

__all__ = ["Rehearsal", "Stage", "install_packages", "prepare_stage", "rehearse"]
