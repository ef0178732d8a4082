"""Decides whether an environment or a build runs on a GPU and its driver, and which build would."""

from pooldocs.pool.compat.advice import alternatives, cover, last_release
from pooldocs.pool.compat.demand import ONE_CARD, TWO_CARDS, Demand, JobSize, Span
from pooldocs.pool.compat.library_gaps import gaps
from pooldocs.pool.compat.recommending import best_first
from pooldocs.pool.compat.verdict import (
    Fit,
    Verdict,
    capability_range,
    caveats_for,
    code_for,
    driver_too_new,
    driver_too_old,
    environments_for,
    fit,
    judge,
    kinds_for,
    shared_range,
)
