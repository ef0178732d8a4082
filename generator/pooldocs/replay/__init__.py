"""Takes walks on a target, a rehearsal or the real pool, and writes down what happened."""

from pooldocs.replay.junit import junit_xml
from pooldocs.replay.live import run_live
from pooldocs.replay.recording import record_result
from pooldocs.replay.results import Result
from pooldocs.replay.shell import Shell, Stopped
from pooldocs.replay.target import Observer, Target
from pooldocs.replay.walker import take_walks

__all__ = ["Observer", "Result", "Shell", "Stopped", "Target", "junit_xml", "record_result", "run_live", "take_walks"]
