"""Does this environment or build run on this card and driver, and which build would?"""

from pooldocs.compat.advice import alternatives, cover, last_release
from pooldocs.compat.verdict import (
    Fit,
    Verdict,
    capability_range,
    caveats_for,
    driver_too_new,
    environments_for,
    fit,
    judge,
    kinds_for,
    shared_range,
)

__all__ = [
    "Fit",
    "Verdict",
    "alternatives",
    "capability_range",
    "caveats_for",
    "cover",
    "driver_too_new",
    "environments_for",
    "fit",
    "judge",
    "kinds_for",
    "last_release",
    "shared_range",
]
