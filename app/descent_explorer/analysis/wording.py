"""The verdict in words, with this run's numbers."""

import math
from collections.abc import Sequence

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.analysis.network.verdict import words_of
from descent_explorer.analysis.trial import Ensemble
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.forecast.fates import Basis, Fate, Outcome, Pattern, Reason
from descent_explorer.engine.runs import StoppedBy
from descent_explorer.text.messages import catalogue, number, say, shortened

_STILL_COMING = 3
"""Times the distance at which it will wander."""
_STOPPING_RULES = (StoppedBy.GRADIENT_NORM, StoppedBy.RELATIVE_DECREASE, StoppedBy.PATIENCE)
_SETTLED = (Reason.SETTLED, Reason.SETTLED_ZIGZAG, Reason.SETTLED_AT_ONCE)
_SAME = 1e-14
"""Closer than this, η and its limit differ in no digit that a float can be trusted with."""
SLOW_STEPS = 1000
"""Past this many steps needed, the headline itself says so."""
_NEAR_ONE, _LOST_IN_ONE = 1e-2, 1e-3
"""Gaps between a ratio and 1. Under the first it takes more digits; under the second, ρ is written as 1 ± the gap."""
_READABLE_COUNT = 1e7
"""From here on, a number is written with a power of ten."""
_DUST = 1e-6
"""Of the run's scale: a coordinate is known no better than the distance at which a run has arrived."""


class Words(TypedDict):
    title: str
    message: str
    slow: bool


def rho_text(gap: float, lang: str) -> str:
    """Never "1" for a ρ that is not 1."""
    if 0 < abs(gap) < _LOST_IN_ONE:
        return f"1 {'−' if gap > 0 else '+'} {number(abs(gap), lang, 2)}"
    return number(1 - gap, lang, 4 if abs(gap) < _NEAR_ONE else 3)


def percent(share: float, lang: str) -> str:
    return say("words.percent", lang, value=number(100 * share, lang, 3 if share > 1 - _NEAR_ONE else 2))


def steps_text(steps: float, lang: str) -> str:
    if steps == 0:
        return say("words.no_steps", lang)
    shown = number(int(steps), lang) if steps < _READABLE_COUNT else number(steps, lang, 2)
    return say("words.steps", lang, count=steps, shown=shown)


def rate_and_limit(rate: float, limit: float, lang: str) -> dict[str, str]:
    """With enough digits to tell the two apart."""
    apart = abs(rate / limit - 1)
    digits = max(4, 2 - math.floor(math.log10(apart))) if _SAME < apart < _NEAR_ONE else 4
    return {"rate": number(rate, lang, digits), "limit": number(limit, lang, digits)}


def quoted(names: Sequence[str], lang: str, most: int = 4) -> str:
    return ", ".join(map(str, shortened([say("words.quoted", lang, name=name) for name in names], most)))


def count_text(fate: Fate, lang: str) -> str:
    """The one count of steps that is shown for a run: exact where it was seen or computed, else rounded."""
    if not math.isfinite(fate.steps):
        return say("words.countless_steps", lang)
    steps = steps_text(shown_count(fate), lang)
    return steps if fate.is_exact or fate.steps >= _READABLE_COUNT else say("words.about", lang, steps=steps)


def shown_count(fate: Fate) -> float:
    return (
        fate.steps if fate.is_exact or not math.isfinite(fate.steps) else float(math.ceil(float(f"{fate.steps:.2g}")))
    )


def point_text(point: Array, scale: float, lang: str) -> str:
    """Without the rounding dust of a coordinate that is really zero."""
    tidy = np.where(np.abs(point) > _DUST * scale, point, 0).tolist()
    return say("words.point" if len(tidy) > 1 else "words.value", lang, point=tidy)


def describe(ensemble: Ensemble, lang: str) -> list[Words]:
    """A title and a message for each run: the fate of the endless run, then how far along this one is."""
    if ensemble.trainings:
        parts = (words_of(run, fate.reason, lang) for run, fate in zip(ensemble.trainings, ensemble.fates, strict=True))
        return [Words(title=title, message=message, slow=slow) for title, message, slow in parts]
    runs, theory, ends = ensemble.runs, ensemble.theory, ensemble.runs.ends_points
    # With a theorem, ρ and the count already say how far along it is.
    left = np.where(runs.has_minimizer & (not runs.plan.has_theorem), ends.distance[1] / ends.distance[0], np.nan)
    columns = (runs.plan.rates, theory.limit, theory.gap, runs.ends, runs.reached, left)
    rows = zip(ensemble.fates, *(column.tolist() for column in columns), strict=True)
    # Momentum's first steps do not keep to ρ.
    each_step = say("verdict.each_step" if runs.plan.method.is_plain else "verdict.each_late_step", lang)
    words = []
    for run, (fate, rate, limit, gap, end, reached, share) in enumerate(rows):
        converges = fate.outcome is Outcome.CONVERGE
        if runs.plan.has_theorem:
            title = say(f"verdict.title.{fate.reason}", lang)
            message = _by_theorem(fate.reason, rate, limit, gap, each_step, lang)
        else:
            title, message = _by_looking(ensemble, run, fate, lang)
        at_least = fate.looked if math.isnan(fate.steps) and fate.reason in _SETTLED else fate.steps
        slow = converges and at_least > SLOW_STEPS and (end > SLOW_STEPS or not reached)
        if slow:
            title = say(
                "verdict.title.slow" if math.isfinite(fate.steps) else "verdict.title.slowly",
                lang,
                steps=count_text(fate, lang),
            )
        if converges and fate.reason not in (Reason.ONE_STEP, Reason.SETTLED_AT_ONCE, Reason.LEVEL):
            message = f"{message} {_progress(fate, reached, share, lang)}".rstrip()
        elif converges and not reached:
            message += " " + say("verdict.not_begun", lang)
        elif fate.pattern is Pattern.NOISE and share <= 1 and ends.distance[1, run] > _STILL_COMING * fate.spread:
            message += " " + say("verdict.not_near_yet", lang, share=percent(share, lang))
        if runs.stopped_by[run] is StoppedBy.UNDERFLOW:
            message += " " + say("verdict.underflow", lang, end=end)
        elif runs.stopped_by[run] in _STOPPING_RULES and not reached:
            message += " " + say("verdict.stopped", lang, end=end)
        words.append(Words(title=title, message=message, slow=slow))
    return words


def _progress(fate: Fate, reached: bool, left: float, lang: str) -> str:
    if reached:
        return (
            say("verdict.arrived", lang, steps=count_text(fate, lang))
            if fate.is_exact
            else say("verdict.is_there", lang)
        )
    share = say("verdict.left", lang, share=percent(left, lang)) if 0 < left <= 1 else ""
    if math.isnan(fate.steps):
        is_cut_short = fate.reason in _SETTLED and fate.looked > 0
        return (
            f"{say('verdict.takes_longer', lang, steps=steps_text(fate.looked, lang))} {share}"
            if is_cut_short
            else share
        )
    return f"{say('verdict.not_arrived', lang, steps=count_text(fate, lang))} {share}"


def _by_theorem(reason: Reason, rate: float, limit: float, gap: float, each_step: str, lang: str) -> str:
    if math.isnan(limit):
        return say(f"verdict.{reason}", lang)
    if reason is Reason.ZIGZAG and rate > (1 - _LOST_IN_ONE) * limit:
        return say("verdict.zigzag_near_limit", lang, rho=rho_text(gap, lang), limit=limit)
    return say(
        f"verdict.{reason}", lang, rho=rho_text(gap, lang), each_step=each_step, **rate_and_limit(rate, limit, lang)
    )


def _by_looking(ensemble: Ensemble, run: int, fate: Fate, lang: str) -> tuple[str, str]:
    runs, plan, theory, ends = ensemble.runs, ensemble.plan, ensemble.theory, ensemble.runs.ends_points
    goal, rate, first_distance = runs.goal.theta[run], float(plan.rates[run]), float(ends.distance[0, run])
    has_place = len(goal) <= 2 and np.isfinite(goal).all() and not ensemble.problem.data
    place = point_text(goal, first_distance, lang) if has_place else ""
    values: dict[str, object] = {
        "minimum": say("verdict.minimum_at" if place else "verdict.minimum", lang, point=place),
        "step": int(fate.steps) if fate.is_exact else 0,
        "slope": number(float(ends.gradient_norm[1, run]), lang, 2),
        "spread": number(fate.spread, lang, 2),
        "fallen": number(float(ends.cost[0, run] - ends.cost[1, run]), lang, 2),
        "share": percent(fate.spread / first_distance, lang) if first_distance else "",
        "count": count_text(fate, lang),
        "rate": rate,
        "safe": float(theory.safe_rate[run]),
    }
    values["distance"] = say("verdict.away_with_share" if first_distance else "verdict.away", lang, **values)
    key = _variant(fate, np.isfinite(theory.safe_rate[run]), fate.spread < first_distance, int(runs.ends[run]))
    if key in _SETTLED and not plan.schedule.is_constant and theory.gaps(plan.rates)[0, run] < 0:
        key = "comes_back"
    title = (
        f"verdict.title.{key}" if f"verdict.title.{key}" in catalogue(lang, "api") else f"verdict.title.{fate.reason}"
    )
    message = say(f"verdict.{key}", lang, **values)
    if fate.outcome is Outcome.CONVERGE and plan.method.bursts and plan.schedule.is_constant:
        message += " " + say("verdict.bursts" if plan.method.objective.envelope else "verdict.bursts_anywhere", lang)
    return say(title, lang, **values), message


def _variant(fate: Fate, has_safe_rate: bool, is_closer: bool, end: int) -> str:
    """Some reasons have other words for when a figure is missing, or a theorem says more."""
    match fate.reason:
        case Reason.SETTLED | Reason.SETTLED_ZIGZAG if fate.basis is Basis.THEOREM:
            return "safe" if has_safe_rate else "safe_schedule"
        case Reason.NOISE if fate.steps > max(SLOW_STEPS, end):
            return "noise_later"
        case Reason.BLOWN_UP if fate.is_exact:
            return "overflows"
        case Reason.FROZEN if not is_closer:
            return "frozen_nowhere"
        case Reason.DECAYED if fate.spread >= 0:
            return "decayed_to_rest"
    return fate.reason
