"""Tunes the garbage collector for a process that does one job and ends."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Most objects live until such a process ends, so looking for garbage often, and again at exit, is wasted."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
