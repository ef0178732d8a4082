"""Does this build run on this card and driver, and which build would?"""

from pooldocs.compat.advice import alternatives, cover, last_release
from pooldocs.compat.verdict import (
    Verdict,
    capability_range,
    caveats_for,
    driver_too_new,
    environments_for,
    judge,
    kinds_for,
)

__all__ = [
    "Verdict",
    "alternatives",
    "capability_range",
    "caveats_for",
    "cover",
    "driver_too_new",
    "environments_for",
    "judge",
    "kinds_for",
    "last_release",
]
