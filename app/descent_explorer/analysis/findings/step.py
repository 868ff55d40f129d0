"""Findings about the step."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np

from descent_explorer.analysis.findings.data import off_scale, standardising_gain
from descent_explorer.analysis.findings.issue import (
    NUDGE,
    Fix,
    Issue,
    converges,
    is_sound,
    rate_fix,
    without_weight_decay,
)
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import count_text, percent, rate_and_limit
from descent_explorer.engine.arrays import LAST_DIGITS, length, rounded
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.engine.search.kinks import is_kinked
from descent_explorer.engine.stationary import MINIMUM
from descent_explorer.models import Patch
from descent_explorer.text.messages import number, say

_OVERSHOOTING = (
    Reason.BLOWN_UP,
    Reason.THROWN,
    Reason.AT_BATCH_LIMIT,
    Reason.PAST_BATCH_LIMIT,
    Reason.CYCLE,
    Reason.BOUNCING,
    Reason.UNDEFINED,
    Reason.FALLING,
)
_QUICK_ENOUGH = 100
"""Steps. A run that arrives sooner needs no larger η."""
_MUCH_LARGER = 3
"""Times η. A step that is nearer to it is not worth trying."""
_NEEDLESSLY_SLOW = 10
"""Times the steps that another η takes."""
_AT_THE_LIMIT, _UNDER_THE_LIMIT = 0.99, 0.95
"""Shares of the limit. Typed with three digits, a step over the first could cross it; the second is advised then."""
_SHRINKS = (1, 5, 100)
"""Divisors of the calmer step, tried in turn."""


def _advised(trial: Trial) -> float:
    """The best step; but one visibly under the limit, so that it can be typed safely."""
    rate, limit = float(trial.theory.best_rate[0]), float(trial.theory.limit[0])
    return float(f"{_UNDER_THE_LIMIT * limit:.3g}") if rate > _AT_THE_LIMIT * limit else rate


def decaying_steps(trial: Trial, rate: float) -> Iterator[Fix]:
    """Schedules from this η. Noise needs one that never dies out; a kink is reached soonest by one that does."""
    shape = trial.problem.objective.envelope
    # The step must not shrink faster than the flattest direction converges. Other rules move about η a step.
    pace = (
        rate * float(shape.extremes[1])
        if shape and trial.plan.method.theory
        else min(0.1, rate / (2 * trial.problem.scales().distance or 1))
    )
    inverse: Patch = {"kind": "inverse", "decay": float(f"{min(pace, 1) / 5:.1g}")}
    geometric: list[Patch] = [{"kind": "exponential", "factor": factor} for factor in (0.99, 0.999)]
    for schedule in [inverse, *geometric] if trial.plan.is_noisy else [*geometric, inverse]:
        if rate == trial.rate:
            yield Fix("decay", {"optimizer": {"schedule": schedule}})
        else:
            yield Fix("decay_from", {"optimizer": {"schedule": schedule, "learning_rate": rate}}, {"rate": rate})


def _swings_across_a_kink(trial: Trial) -> bool:
    is_swinging = trial.fate.reason in (Reason.CYCLE, Reason.BOUNCING) and trial.runs.goal.kind[0] == MINIMUM
    return is_swinging and bool(is_kinked(trial.problem.objective, trial.plan.start, trial.runs.goal.theta)[0])


def _calmer_steps(trial: Trial) -> Iterator[Fix]:
    calmer, is_constant = min(trial.default_rate, trial.rate), trial.plan.schedule.is_constant
    smaller = [float(f"{min(trial.default_rate, trial.rate / 2) / shrink:.2g}") for shrink in _SHRINKS]
    # No constant step settles among mini-batches, nor on a kink.
    if not (is_constant and (trial.plan.is_noisy or _swings_across_a_kink(trial))):
        yield from map(rate_fix, smaller[:2])
    if is_constant:
        yield from decaying_steps(trial, calmer)
    yield from map(rate_fix, smaller[1:])
    yield from without_weight_decay(trial)


def too_large(trial: Trial, lang: str) -> Issue | None:
    reason, limit = trial.fate.reason, float(trial.theory.limit[0])
    if reason in (Reason.PAST_LIMIT, Reason.AT_LIMIT):
        return _past_the_limit(trial, lang)
    is_overshooting = reason in _OVERSHOOTING or (reason is Reason.NOISE and trial.is_wild)
    # With no minimum downhill, the slope itself leads away, and a smaller step only takes longer.
    if not is_overshooting or (trial.minimizer is None and trial.downhill.kind[0] != MINIMUM):
        return None
    message = say(f"findings.too_large.{reason}", lang, rate=trial.rate)
    if _swings_across_a_kink(trial):
        message = say("findings.kink", lang)
    elif trial.rate > limit and trial.plan.batches:
        message += " " + say("findings.batch_limit", lang, limit=number(limit, lang, 3))
    elif trial.rate > limit:
        message += " " + say("findings.local_limit", lang, **rate_and_limit(trial.rate, limit, lang))
    return Issue(message, _calmer_steps(trial), tells_count=True)


def _past_the_limit(trial: Trial, lang: str) -> Issue:
    limit, data = float(trial.theory.limit[0]), trial.problem.data
    ratio = trial.rate / limit
    key = "at" if trial.fate.reason is Reason.AT_LIMIT else "above" if ratio < 2 else "times"
    figures = {"share": percent(ratio - 1, lang), "times": number(ratio, lang, 2)}
    message = say(f"findings.too_large.{key}", lang, **figures, **rate_and_limit(trial.rate, limit, lang))
    if data and standardising_gain(trial):
        message += " " + say("findings.rather_scale", lang, names=off_scale(data, lang))
    return Issue(message, [rate_fix(_advised(trial))], tells_count=True)


def too_small(trial: Trial, lang: str) -> Issue | None:
    """Only if a larger step is seen to be far quicker."""
    fate = trial.fate
    if (
        trial.reached
        or fate.steps < _QUICK_ENOUGH
        or not (is_sound(trial) or fate.reason in (Reason.DESCENDING, Reason.STUCK, Reason.MOVING))
    ):
        return None
    larger = _advised(trial) if trial.plan.has_theorem else trial.default_rate
    if not larger > _MUCH_LARGER * trial.rate:
        return None
    attempt = trial.changed(rate_fix(larger).patch)
    is_far_quicker = _NEEDLESSLY_SLOW * attempt.fate.steps <= fate.steps or (
        math.isnan(fate.steps) and larger > _NEEDLESSLY_SLOW * _MUCH_LARGER * trial.rate
    )
    if not (is_sound(attempt) and is_far_quicker):
        return None
    key = "findings.too_small" if converges(attempt) and math.isfinite(attempt.fate.steps) else "findings.too_timid"
    message = say(key, lang, rate=trial.rate, best=larger, fast=count_text(attempt.fate, lang))
    return Issue(message, proved=rate_fix(larger))


def lucky_start(trial: Trial, lang: str) -> Issue | None:
    """The verdict is of a general start; this one has no error along any direction that misbehaves."""
    quadratic, theory = trial.problem.objective.quadratic, trial.plan.method.theory
    if (
        trial.fate.reason not in (Reason.PAST_LIMIT, Reason.AT_LIMIT, Reason.CONCAVE)
        or quadratic is None
        or theory is None
    ):
        return None
    s = trial.rate * quadratic.eigenvalues
    unstable = (s < 0) | (s >= theory.limit(trial.plan.method.beta) * (1 - quadratic.tolerance))
    start = trial.problem.start
    modes = quadratic.modes(start)
    rounding = LAST_DIGITS * (np.abs(start) + np.abs(quadratic.centre)) @ np.abs(quadratic.vectors)
    if quadratic.slope is not None or (np.abs(modes) > rounding)[unstable].any():
        return None
    nudge = NUDGE * (float(length(modes)) or 1 + float(length(start))) * quadratic.vectors[:, unstable.argmax()]
    moved = (start + rounded(nudge, 2)).tolist()
    return Issue(say("findings.lucky_start", lang), proved=Fix("nudge", {"start": moved}))


def noise_floor(trial: Trial, lang: str) -> Issue | None:
    if trial.fate.reason is not Reason.NOISE or trial.is_wild:
        return None
    batches = trial.plan.batches
    message = say("findings.noise_floor", lang, size=batches.size) if batches else say("findings.noisy", lang)
    return Issue(message, decaying_steps(trial, trial.rate))


def no_rest(trial: Trial, lang: str) -> Issue | None:
    if trial.fate.reason is not Reason.RESTLESS:
        return None
    undecayed = without_weight_decay(trial)
    message = say("findings.no_rest.weight_decay" if undecayed else "findings.no_rest", lang)
    return Issue(message, chain(undecayed, decaying_steps(trial, trial.rate)), tells_count=True)
