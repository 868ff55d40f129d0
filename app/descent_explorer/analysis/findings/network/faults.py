"""What is wrong with a network's data, its start or its step, and what that has done to its neurons."""

import numpy as np

from descent_explorer.analysis.findings.issue import Fix, Issue, cleared
from descent_explorer.analysis.findings.network.cures import (
    gains_on,
    keeps_up_with,
    other_activation,
    passes,
    random_starts,
    run_of,
    smaller_steps,
    tried,
    with_either_rate,
)
from descent_explorer.analysis.network import signs
from descent_explorer.analysis.network.verdict import brief
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import percent, quoted
from descent_explorer.engine.arrays import Array, Mask
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.text.messages import say

_USUAL_SIZES = (0.02, 10)
"""The least spread and the largest typical value that suit weights drawn for values near 1."""
_SUSPECT = 3
"""A cost thrown this many times above the first, or a step this many times the default, may have done harm."""
_HALF, _MOSTLY = 0.5, 0.75
"""Shares of a layer. A sound network also has a few idle neurons, and more that are saturated."""


def _worst(counts: list[signs.Count]) -> signs.Count:
    return max(counts, key=lambda count: count.share, default=signs.Count(0, 0, 1))


def _is_unusual(columns: Array) -> Mask:
    spread, size = columns.std(axis=-1), np.sqrt(np.square(columns).mean(axis=-1))
    unusual: Mask = (size > _USUAL_SIZES[1]) | ((np.ptp(columns, axis=-1) > 0) & (spread < _USUAL_SIZES[0]))
    return unusual


def unscaled(trial: Trial, lang: str) -> Issue | None:
    run, data = run_of(trial), trial.problem.data
    if run.fits or data is None:
        return None
    # An indicator is 0 or 1, however rare its category.
    inputs = _is_unusual(run.network.inputs[:-1]) & ~np.isin(run.network.inputs[:-1], (0, 1)).all(axis=-1)
    is_target = not data.has_classes and _is_unusual(run.network.targets)[0]
    if not (names := data.features_in(inputs) + ([data.rows.target] if is_target else [])):
        return None
    change = ({"scaling": "standard"} if inputs.any() else {}) | ({"target_scaling": "standard"} if is_target else {})
    message = say("network.unscaled", lang, count=len(names), names=quoted(names, lang))
    cures = with_either_rate(trial, Fix("standardise", {"problem": change}))
    return tried(trial, message, cures, lambda other: other.fits or gains_on(run)(other))


def symmetric(trial: Trial, lang: str) -> Issue | None:
    run = run_of(trial)
    at_first, worst = (_worst(signs.twins(run.network, theta)) for theta in (run.start, run.theta))
    if min(at_first.share, worst.share) < _HALF:
        return None
    distinct = worst.width - int(worst.affected)
    message = say("network.symmetric", lang, count=distinct, layer=worst.layer, width=worst.width)
    return tried(trial, message, random_starts(trial), keeps_up_with(run))


def misled(trial: Trial, lang: str) -> Issue | None:
    run = run_of(trial)
    if not (
        trial.plan.method.is_scale_free
        and trial.fate.reason in (Reason.BLOWN_UP, Reason.UNSETTLED, Reason.STUCK, Reason.POOR)
    ):
        return None
    adam = Fix("adam", {"optimizer": {"method": "adam", "learning_rate": None}})
    return Issue(say("network.misled", lang), [adam], lambda attempt: passes(attempt, gains_on(run)))


def _is_held_back_by_its_step(trial: Trial) -> bool:
    """It has stalled after a violent start or on its limit, and a smaller step is seen to go further."""
    run = run_of(trial)
    is_suspect = run.peak > _SUSPECT or trial.rate > _SUSPECT * trial.default_rate or run.is_at_edge
    if not is_suspect or run.is_falling or not run.misses_pattern:
        return False
    if not trial.can_try_cures:
        return run.peak > _SUSPECT
    return passes(trial.changed(smaller_steps(trial)[0].patch), gains_on(run))


def too_large(trial: Trial, lang: str) -> Issue | None:
    run, method = run_of(trial), trial.plan.method
    if method.chooses_rate or method.is_scale_free:
        return None
    if not (run.has_blown_up or run.is_unsettled or _is_held_back_by_its_step(trial)):
        return None
    found, message = run.log.curvatures, say("network.too_large", lang, rate=trial.rate)
    if (is_past := found.value > found.limit).any():
        at = is_past.argmax()
        figures = {"step": int(found.step[at]), "value": brief(found.value[at], 3), "limit": brief(found.limit[at], 3)}
        message = say("network.past_limit", lang, rate=trial.rate, **figures)
    return tried(trial, message, smaller_steps(trial), lambda other: run.is_unsettled or gains_on(run)(other))


def _calmer(trial: Trial) -> list[Fix]:
    """What keeps neurons from being thrown out of use."""
    return random_starts(trial) + (smaller_steps(trial)[:1] if trial.rate > trial.default_rate else [])


def dead(trial: Trial, lang: str) -> Issue | None:
    """Some die in any ReLU network. It takes half a layer and a poor fit, or most of them all."""
    run = run_of(trial)
    counts = signs.dead(run.network, run.theta)
    is_most = sum(count.affected for count in counts) > _HALF * sum(count.width for count in counts)
    if run.has_blown_up or (worst := _worst(counts)).share < _HALF or not (is_most or run.is_poor):
        return None
    message = say("network.dead", lang, count=int(worst.affected), width=worst.width, layer=worst.layer)
    cures = [*_calmer(trial), other_activation("tanh")]
    return tried(trial, message, cures, lambda other: other.fits or other.late_cost < run.late_cost)


def saturated(trial: Trial, lang: str) -> Issue | None:
    """From the start, or by too large a step. Neurons that get there slowly are only sharpening what they learnt."""
    run = run_of(trial)
    if (
        run.has_blown_up
        or not run.is_poor
        or (worst := _worst(signs.saturated(run.network, run.theta))).share < _MOSTLY
    ):
        return None
    if _worst(signs.saturated(run.network, run.start)).share < _HALF and not too_large(trial, lang):
        return None
    message = say("network.saturated", lang, share=percent(worst.share, lang), layer=worst.layer)
    return tried(trial, message, [*_calmer(trial), other_activation("relu")], gains_on(run))


def over_fitting(trial: Trial, lang: str) -> Issue | None:
    if trial.fate.reason is not Reason.OVER_FITS:
        return None
    costs, best = run_of(trial).log.costs, run_of(trial).best_reading
    step, lowest, last = int(costs.step[best]), costs.validation[best], costs.validation[-1]
    message = say("network.over_fitting", lang, step=step, lowest=brief(lowest, 3), last=brief(last, 3))
    stop = Fix("stop_early", {"steps": step, **cleared(trial, "epochs", "at")}, {"step": step})
    # Only a cosine depends on the run's length. Any other run has been through that very point.
    if trial.plan.schedule.kind != "cosine":
        return Issue(message, proved=stop)
    return tried(trial, message, [stop], lambda other: bool(other.log.costs.validation[-1] < last))


def has_fault(trial: Trial, lang: str) -> bool:
    detectors = (unscaled, symmetric, misled, too_large, dead, saturated, over_fitting)
    return any(detector(trial, lang) for detector in detectors)
