"""A network's verdict. It rests on what the run showed, since no minimum is known to look ahead to."""

import numpy as np

from descent_explorer.analysis.network.training import Training
from descent_explorer.engine.arrays import rounded
from descent_explorer.engine.forecast.fates import Fate, Pattern, Reason
from descent_explorer.text.messages import say

_LEAST_SHARE = 0.001
"""A smaller percentage is hard to read, and is put in words."""
_FEWEST_STEPS = 10
"""Fewer show no trend."""


def _reason(run: Training) -> Reason:
    if run.is_paused:
        return Reason.PAUSED
    if run.has_blown_up:
        return Reason.BLOWN_UP
    if run.end < _FEWEST_STEPS:
        return Reason.TOO_EARLY
    if run.is_unsettled:
        return Reason.UNSETTLED
    if run.over_fits:
        return Reason.OVER_FITS
    if run.is_at_edge and (run.is_falling or not run.is_poor):
        return Reason.EDGE
    if run.fits:
        return Reason.FITS
    if (run.needs_more_steps or not run.plan.held_out_cost) and (
        run.is_falling if run.has_learnt else run.is_falling_fast
    ):
        return Reason.LEARNING
    return Reason.STUCK if not run.has_learnt else Reason.POOR if run.misses_pattern else Reason.LEVELLED


def fate_of(run: Training) -> Fate:
    reason = _reason(run)
    return Fate(reason, Pattern.NOISE if reason.pattern is Pattern.DIRECT and run.plan.is_noisy else reason.pattern)


def brief(value: float, digits: int = 2) -> float:
    return float(rounded(np.array(value), digits)) if value else 0.0


def words_of(run: Training, reason: Reason, lang: str) -> tuple[str, str, bool]:
    """A title, a message, and whether a run that converges is still short of a good fit."""
    share = run.share_of(run.cost)
    values = {
        "end": run.end,
        "steps": run.plan.steps,
        "rate": run.rate,
        "first": brief(run.log.costs.training[0], 3),
        "cost": brief(run.cost, 3),
        "share": say(
            "network.share" if share >= _LEAST_SHARE else "network.tiny_share", lang, percent=brief(100 * share)
        ),
    }
    title, message = (say(f"network.{part}.{reason}", lang, **values) for part in ("title", "verdict"))
    return title, message, reason in (Reason.OVER_FITS, Reason.LEARNING) or (reason is Reason.EDGE and run.is_poor)
