"""Saves the time that the garbage collector would spend on objects which are still in use."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Keep the garbage collector from searching the objects made so far, which are needed until the process ends."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def collect_garbage_rarely() -> None:
    """Use this in a process that does one job and ends. Most of its objects live until then."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
