"""Findings about a regression's table."""

import numpy as np

from descent_explorer.analysis.findings.issue import Fix, Issue, cleared
from descent_explorer.analysis.findings.shape import ILL_CONDITIONED, constant_features, faster_method, without
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import quoted, steps_text
from descent_explorer.engine.objectives.quadratic import condition_of
from descent_explorer.engine.theory import steps_needed
from descent_explorer.problems.data import Data
from descent_explorer.text.messages import say

_OVER_FITTED = 2
"""The held-out cost must have grown this many times from its lowest: a few rows make it noisy."""


def standardising_gain(trial: Trial) -> float | None:
    """κ once standardised, if that is the cure for this problem's κ."""
    data, condition = trial.problem.data, condition_of(trial.problem.objective.envelope)
    if data is None or not condition >= ILL_CONDITIONED or trial.plan.method.is_scale_free:
        return None
    after = condition_of(trial.problem.envelope_under("standard"))
    return after if after <= condition / 10 else None


def best_steps(condition: float, lang: str) -> str:
    """How long plain descent takes at its best step."""
    return steps_text(float(steps_needed(np.array(2 / (condition + 1)))), lang)


def off_scale(data: Data, lang: str) -> str:
    """The features to blame: far from unit size, or far from zero for their spread."""
    design = data.design
    columns = design.table.columns
    mean, spread = np.abs(design.scaling.apply(columns.mean)), columns.deviation / design.scaling.scale
    blamed = (spread > 0) & ((mean > 2 * spread) | (spread > 3) | (spread < 0.3))
    return quoted(data.features_in(blamed) or data.rows.features, lang)


def unscaled(trial: Trial, lang: str) -> Issue | None:
    data, after = trial.problem.data, standardising_gain(trial)
    if data is None or after is None:
        return None
    condition = condition_of(trial.problem.objective.envelope)
    values = {"names": off_scale(data, lang), "condition": condition, "after": after}
    if not data.has_classes and trial.experiment.optimizer.method == "gd":
        message = say(
            "findings.unscaled", lang, slow=best_steps(condition, lang), fast=best_steps(after, lang), **values
        )
    else:
        message = say("findings.unscaled_any_method", lang, **values)
    patch = {"problem": {"scaling": "standard"}, "optimizer": {"learning_rate": None}} | cleared(trial, "start")
    # Correlated columns stay narrow once scaled, and then need another method too.
    if faster := faster_method(trial, trial.problem.envelope_under("standard")):
        return Issue(message, Fix(f"standardise_with_{faster.label}", patch | faster.patch))
    return Issue(message, Fix("standardise", patch))


def separable(trial: Trial, lang: str) -> Issue | None:
    objective, data = trial.problem.objective, trial.problem.data
    if data is None or not objective.envelope or np.isfinite(objective.nearest_centre(trial.theta)).all():
        return None
    message = say("findings.separable", lang, target=quoted([data.rows.target], lang))
    # Ridge spares the intercept, so it cannot help when the training rows hold one class only.
    two_classes = data.design.table.target_column.deviation[0] > 0
    return Issue(message, Fix("ridge", {"problem": {"ridge": 1.0}}, {"ridge": 1}) if two_classes else None)


def over_fitting(trial: Trial, lang: str) -> Issue | None:
    if not trial.held_out_costs or trial.stopped_by == "patience" or trial.outcome not in ("converge", "undecided"):
        return None
    steps, costs = trial.held_out_costs
    best = int(costs.argmin())
    # The last two, so that the top of a zigzag is not taken for a rise.
    if best == 0 or not costs[-2:].min() > _OVER_FITTED * costs[best:][:2].max():
        return None
    step = int(steps[best])
    fix = Fix("stop_early", {"steps": step} | cleared(trial, "epochs", "at"), {"step": step})
    return Issue(say("findings.over_fitting", lang, step=step, lowest=costs[best], last=costs[-1]), guesses=[fix])


def constant_column(trial: Trial, lang: str) -> Issue | None:
    data = trial.problem.data
    if data is None or not (constant := constant_features(data)):
        return None
    message = say("findings.constant_column", lang, count=len(constant), names=quoted(constant, lang))
    return Issue(message, without(trial, data, constant, lang))


def rows_dropped(trial: Trial, lang: str) -> Issue | None:
    data = trial.problem.data
    if data is None or not data.rows.missing:
        return None
    total, kept = data.table.rows, len(data.rows.kept)
    names = quoted(list(data.rows.missing), lang)
    return Issue(say("findings.rows_dropped", lang, count=total - kept, total=total, names=names))
