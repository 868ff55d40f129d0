"""A network's verdict. It rests on what the run showed, since no minimum is known to look ahead to."""

import numpy as np

from descent_explorer.analysis.network.training import Training
from descent_explorer.engine.arrays import rounded
from descent_explorer.engine.forecast.fates import Fate, Outcome, Pattern
from descent_explorer.text.messages import say

_LEAST_SHARE = 0.001
_FEWEST_STEPS = 10
"""Fewer show no trend."""

REASONS: dict[str, tuple[Outcome, Pattern | None]] = {
    "paused": (Outcome.UNDECIDED, None),
    "blown_up": (Outcome.DIVERGE, None),
    "too_early": (Outcome.UNDECIDED, None),
    "unsettled": (Outcome.OSCILLATE, Pattern.ZIGZAG),
    "over_fits": (Outcome.CONVERGE, Pattern.DIRECT),
    "edge": (Outcome.CONVERGE, Pattern.ZIGZAG),
    "fits": (Outcome.CONVERGE, Pattern.DIRECT),
    "learning": (Outcome.CONVERGE, Pattern.DIRECT),
    "stuck": (Outcome.UNDECIDED, Pattern.STALL),
    "poor": (Outcome.UNDECIDED, Pattern.STALL),
    "levelled": (Outcome.CONVERGE, Pattern.DIRECT),
}


def _reason(run: Training) -> str:
    if run.is_paused:
        return "paused"
    if run.has_blown_up:
        return "blown_up"
    if run.end < _FEWEST_STEPS:
        return "too_early"
    if run.is_unsettled:
        return "unsettled"
    if run.over_fits:
        return "over_fits"
    if run.is_at_edge and (run.is_falling or not run.is_poor):
        return "edge"
    if run.fits:
        return "fits"
    if (run.needs_more_steps or not run.plan.held_out_cost) and (
        run.is_falling if run.has_learnt else run.is_falling_fast
    ):
        return "learning"
    return "stuck" if not run.has_learnt else "poor" if run.misses_pattern else "levelled"


def fate_of(run: Training) -> Fate:
    reason = _reason(run)
    outcome, pattern = REASONS[reason]
    return Fate(reason, outcome, Pattern.NOISE if pattern is Pattern.DIRECT and run.plan.is_noisy else pattern)


def brief(value: float, digits: int = 2) -> float:
    return float(rounded(np.array(value), digits)) if value else 0.0


def words_of(run: Training, reason: str, lang: str) -> tuple[str, str, bool]:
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
    return title, message, reason in ("over_fits", "learning") or (reason == "edge" and run.is_poor)
