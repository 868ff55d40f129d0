"""Findings about the shape of the cost."""

import numpy as np

from descent_explorer.analysis.findings.issue import NUDGE, Fix, Issue, cleared, converges, is_sound, start_fix
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import point_text, quoted
from descent_explorer.engine.arrays import length
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.engine.objectives.quadratic import Quadratic, condition_of
from descent_explorer.engine.stationary import MINIMUM
from descent_explorer.engine.survey import grid_points
from descent_explorer.limits import LIMITS
from descent_explorer.problems.data import Data
from descent_explorer.problems.plane import Box, landmarks
from descent_explorer.text.messages import say

ILL_CONDITIONED = 100
"""From this κ on, plain descent needs some 700 steps or more."""
_TOO_NARROW_FOR_MOMENTUM = 1e6
"""From this κ on, even momentum needs over ten thousand."""
_LINE_SEARCH = Fix("line_search", {"optimizer": {"method": "line_search", "learning_rate": None}})
_LOWER = 1e-9
"""Of the cost's usual size: twin minima differ by less, through rounding."""
_SAMPLED_POINTS = 41
_BESIDE_THE_MINIMUM = (-0.06, 0.02, 0.002)
"""Shares of the window, tried in turn: a start that shows a path, then surer ones."""
_FELT_RIDGE = 1e-20
"""Of the steepest curvature. A smaller penalty is lost in the rounding of raw columns."""


def _is_narrow(trial: Trial, envelope: Quadratic | None) -> bool:
    plain = trial.experiment.optimizer.method in ("gd", "line_search") and not trial.plan.is_noisy
    return plain and envelope is not None and envelope.has_minimum and condition_of(envelope) >= ILL_CONDITIONED


def faster_method(trial: Trial, envelope: Quadratic | None) -> Fix | None:
    """Where plain descent would crawl along this valley, a method that does not."""
    if envelope is None or not _is_narrow(trial, envelope):
        return None
    # Neither has a closed form, so a run that only the closed form could afford becomes open-ended.
    too_long = max(trial.plan.steps, *trial.experiment.at or [0]) > LIMITS.open_loop_steps
    shorter = cleared(trial, "steps", "epochs", "at") if too_long else {}
    condition = condition_of(envelope)
    if condition > _TOO_NARROW_FOR_MOMENTUM:
        return Fix("newton", {"optimizer": {"method": "newton", "learning_rate": None}} | shorter)
    # Nesterov's classic pair. The pairs with the best ρ first swing far uphill, the more so the larger κ is.
    tuned = {"learning_rate": float(1 / envelope.extremes[0]), "momentum": 1 - 2 / (condition**0.5 + 1)}
    return Fix("momentum", {"optimizer": {"method": "nesterov", **tuned}} | shorter)


def narrow_valley(trial: Trial, lang: str) -> Issue | None:
    objective, data = trial.problem.objective, trial.problem.data
    envelope = objective.envelope or (None if trial.minimizer is None else objective.shape_at(trial.minimizer))
    if trial.fate.reason is Reason.SEPARABLE or not (fix := faster_method(trial, envelope)):
        return None
    cause = say("findings.correlated" if data else "findings.narrow_valley", lang, condition=condition_of(envelope))
    message = f"{cause} {say(f'findings.why_{fix.label}', lang)}"
    if trial.plan.has_theorem and fix.label == "momentum":
        return Issue(message, proved=fix)
    return Issue(message, [fix], lambda attempt: converges(attempt) and not attempt.fate.steps > trial.fate.steps)


def saddle(trial: Trial, lang: str) -> Issue | None:
    quadratic = trial.problem.objective.quadratic
    if quadratic and quadratic.eigenvalues[-1] < 0:
        return Issue(say("findings.indefinite", lang, eigenvalue=float(quadratic.eigenvalues[-1])))
    if trial.fate.reason not in (Reason.SADDLE, Reason.MAXIMUM):
        return None
    start, point = trial.problem.start, trial.runs.goal.theta[0]
    downhill = trial.problem.objective.curvatures(point)[1][:, -1]
    nudge = NUDGE * (float(length(start - point)) or 1.0) * downhill
    guesses = [start_fix("nudge", start + nudge), start_fix("nudge", start - nudge)]
    if trial.plan.method.is_scale_free:
        guesses.insert(0, _LINE_SEARCH)
    return Issue(say(f"findings.{trial.fate.reason}", lang, point=point_text(point, 1, lang)), guesses)


def misleading_curvature(trial: Trial, lang: str) -> Issue | None:
    if trial.fate.reason is not Reason.CLIMBING:
        return None
    is_concave = trial.problem.objective.eigenvalues_at(trial.problem.start)[-1] < 0
    return Issue(
        say("findings.concave_start" if is_concave else "findings.flat_start", lang), [_LINE_SEARCH], tells_count=True
    )


def local_minimum(trial: Trial, lang: str) -> Issue | None:
    formula = trial.problem.terrain
    if not formula or trial.problem.objective.envelope or not converges(trial) or trial.minimizer is None:
        return None
    box = trial.problem.region(trial.problem.plane())
    here = float(formula.cost(trial.minimizer))
    if not ((trial.minimizer > box.low) & (trial.minimizer < box.high)).all():
        reach = 2.0 ** np.ceil(np.log2(3 * np.abs([*trial.minimizer, *box.low, *box.high]).max()))
        box = Box.around(np.outer([-reach, reach], np.ones(formula.dimension)), 0)
    found = landmarks(formula, box)
    costs = formula.cost(grid_points(box.axes(_SAMPLED_POINTS)))
    costs = costs[np.isfinite(costs)]
    margin = _LOWER * (abs(here) + float(np.median(np.abs(costs - here))) if len(costs) else 0)
    lower = np.flatnonzero((found.kind == MINIMUM) & (found.cost < here - margin))
    if not len(lower):
        return Issue(say("findings.lower_ground", lang, cost=here)) if (costs < here - margin).any() else None
    best = found.theta[lower[0]]
    message = say(
        "findings.local_minimum", lang, cost=here, lower=float(found.cost[lower[0]]), point=point_text(best, 1, lang)
    )
    return Issue(message, [start_fix("start", best + share * box.sides) for share in _BESIDE_THE_MINIMUM])


def constant_features(data: Data) -> list[str]:
    """Without an intercept, a constant column other than zero plays its part and is no fault."""
    low, high = data.feature_ranges
    idle = (low == high) & (data.intercept | (low == 0))
    return [name for name, constant in zip(data.rows.features, idle, strict=True) if constant]


def without(trial: Trial, data: Data, names: list[str], lang: str) -> list[Fix]:
    others = [name for name in data.rows.features if name not in names]
    patch = {"problem": {"features": others}} | cleared(trial, "start", "plane")
    if trial.experiment.predict:
        patch["predict"] = dict.fromkeys(names)
    fix = Fix("drop", patch, {"names": quoted(names, lang)})
    return [fix, fix.with_default_rate()] if others else []


def flat_direction(trial: Trial, lang: str) -> Issue | None:
    envelope, data = trial.problem.objective.envelope, trial.problem.data
    if envelope is None or not envelope.has_minimum or envelope.curved.all():
        return None
    if data is None or (fitted := trial.problem.envelope_under(data.spec.scaling)) is None:
        return Issue(say("findings.flat_direction", lang, count=envelope.dimension - envelope.rank))
    constant = set(constant_features(data))
    redundant = [index for index in fitted.redundant if constant.isdisjoint(data.features_in([index]))]
    if not redundant:
        return None
    names = [data.terms[index] for index in redundant]
    too_few = data.design.rows < envelope.dimension
    key = "findings.too_few_rows" if too_few else "findings.collinear"
    message = say(
        key, lang, count=len(names), names=quoted(names, lang), rows=data.design.rows, size=envelope.dimension
    )
    ridge = float(f"{max(1.0, _FELT_RIDGE * float(envelope.extremes[0]) * data.design.rows):.1g}")
    ridge_fix = Fix("ridge", {"problem": {"ridge": ridge}}, {"ridge": ridge})
    # Dropping a column can bring back rows that lacked it, and with them another rank.
    simple = data.terms == list(data.rows.features) and not too_few and not data.rows.missing
    return Issue(
        message,
        [*(without(trial, data, names, lang) if simple else []), ridge_fix, ridge_fix.with_default_rate()],
        is_sound,
    )
