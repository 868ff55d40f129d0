"""Findings about a regression's table."""

import numpy as np

from descent_explorer.analysis.findings.issue import DEFAULT_RATE, Fix, Issue, cleared, is_sound
from descent_explorer.analysis.findings.shape import ILL_CONDITIONED, constant_features, faster_method, without
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import quoted
from descent_explorer.engine.forecast.fates import Outcome, Reason
from descent_explorer.engine.objectives.quadratic import condition_of
from descent_explorer.engine.runs import StoppedBy
from descent_explorer.problems.data import Data
from descent_explorer.text.messages import say

_OVER_FITTED = 2
"""The held-out cost must have grown this many times from its lowest: a few rows make it noisy."""
_CLEAR_GAIN = 10
"""Times smaller a κ, and so a count of steps. Less than that leaves another cause to blame."""
_UNIT_SPREAD = (0.3, 3)
"""Two columns within this range differ in curvature by a hundred at most."""
_OFF_CENTRE = 2
"""Deviations from zero. Farther out, a column is nearly parallel to the intercept's."""


def standardising_gain(trial: Trial) -> float | None:
    """κ once standardised, if that is the cure for this problem's κ."""
    data, condition = trial.problem.data, condition_of(trial.problem.objective.envelope)
    if data is None or not condition >= ILL_CONDITIONED or trial.plan.method.is_scale_free:
        return None
    after = condition_of(trial.problem.envelope_under("standard"))
    return after if after <= condition / _CLEAR_GAIN else None


def off_scale(data: Data, lang: str) -> str:
    """The features to blame: far from unit size, or far from zero for their spread."""
    design = data.design
    columns = design.table.columns
    mean, spread = np.abs(design.scaling.apply(columns.mean)), columns.deviation / design.scaling.scale
    blamed = (spread > 0) & ((mean > _OFF_CENTRE * spread) | (spread < _UNIT_SPREAD[0]) | (spread > _UNIT_SPREAD[1]))
    return quoted(data.features_in(blamed) or data.rows.features, lang)


def unscaled(trial: Trial, lang: str) -> Issue | None:
    data, after = trial.problem.data, standardising_gain(trial)
    if data is None or after is None:
        return None
    condition = condition_of(trial.problem.objective.envelope)
    message = say("findings.unscaled", lang, names=off_scale(data, lang), condition=condition, after=after)
    patch = {"problem": {"scaling": "standard"}} | DEFAULT_RATE | cleared(trial, "start")
    cures = [Fix("standardise", patch)]
    # Correlated columns stay narrow once scaled, and then need another method too.
    if faster := faster_method(trial, trial.problem.envelope_under("standard")):
        cures.insert(0, Fix(f"standardise_with_{faster.label}", patch | faster.patch))
    return Issue(
        message, cures, lambda attempt: is_sound(attempt) or attempt.fate.reason is Reason.SEPARABLE, tells_count=True
    )


def separable(trial: Trial, lang: str) -> Issue | None:
    objective, data = trial.problem.objective, trial.problem.data
    if data is None or not objective.envelope or np.isfinite(objective.nearest_centre(trial.theta)).all():
        return None
    message = say("findings.separable", lang, target=quoted([data.rows.target], lang))
    # Ridge spares the intercept, so it cannot help when the training rows hold one class only.
    ridge = Fix("ridge", {"problem": {"ridge": 1.0}}, {"ridge": 1})
    two_classes = data.design.table.target_column.deviation[0] > 0
    return Issue(message, [ridge, ridge.with_default_rate()] if two_classes else [], is_sound)


def over_fitting(trial: Trial, lang: str) -> Issue | None:
    may_fit = trial.fate.outcome in (Outcome.CONVERGE, Outcome.UNDECIDED) or trial.fate.reason is Reason.SEPARABLE
    if not trial.held_out_costs or trial.stopped_by is StoppedBy.PATIENCE or not may_fit:
        return None
    steps, costs = trial.held_out_costs
    best = int(costs.argmin())
    # The last two, so that the top of a zigzag is not taken for a rise.
    if best == 0 or not costs[-2:].min() > _OVER_FITTED * costs[best:][:2].max():
        return None
    step = int(steps[best])
    fix = Fix("stop_early", {"steps": step} | cleared(trial, "epochs", "at"), {"step": step})
    message = say("findings.over_fitting", lang, step=step, lowest=costs[best], last=costs[-1])
    return Issue(message, [fix], helps=lambda attempt: True)


def constant_column(trial: Trial, lang: str) -> Issue | None:
    data = trial.problem.data
    if data is None or not (constant := constant_features(data)):
        return None
    message = say("findings.constant_column", lang, count=len(constant), names=quoted(constant, lang))
    if data.spec.scaling in ("standard", "standard_sample", "minmax", "mean_range"):
        message += " " + say("findings.nan_from_scaling", lang)
    return Issue(message, without(trial, data, constant, lang), is_sound)


def rows_dropped(trial: Trial, lang: str) -> Issue | None:
    data = trial.problem.data
    if data is None or not data.rows.missing:
        return None
    total, kept = data.table.rows, len(data.rows.kept)
    names = quoted(list(data.rows.missing), lang)
    message = say("findings.rows_dropped", lang, count=total - kept, total=total, names=names)
    return Issue(f"{message} {say('findings.nan_from_gaps', lang)}")
