"""The answer of one descent."""

import numpy as np

from descent_explorer.analysis.effort import SECOND, affordable_points, evaluation_effort
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.findings import findings_of
from descent_explorer.analysis.network.log import is_scaled
from descent_explorer.analysis.trial import Trial
from descent_explorer.api.allowance import Allowance, Context
from descent_explorer.api.details import details_of
from descent_explorer.api.runs import analyses_of, finals_of, verdicts_of
from descent_explorer.api.schema.descent import Analysis, Curvature, Descent, Final, Prediction, Trajectory
from descent_explorer.engine.arrays import EPS, Array, Ints
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.objectives.quadratic import condition_of
from descent_explorer.engine.runs import Points, StoppedBy
from descent_explorer.engine.stationary import KINDS
from descent_explorer.engine.theory import snap
from descent_explorer.engine.thinning import thin
from descent_explorer.errors import InputError, under
from descent_explorer.limits import LIMITS
from descent_explorer.problems.data import SHOWN_ROWS

_REBUILT_ERROR = 64 * EPS
"""A quadratic's Hessian is rebuilt from its eigenvectors, which leaves such roundings where there are zeros."""


def descend(experiment: Experiment, context: Context) -> Descent:
    return descent_of(Trial(experiment, context.allowance.execute), context)


def descent_of(
    trial: Trial,
    context: Context,
    steps: Ints | None = None,
    *,
    with_findings: bool = True,
    with_default_rate: bool = True,
) -> Descent:
    """The findings, and a default η that is not in use, take other runs, and so can be left out."""
    problem, lang, best = trial.problem, context.lang, trial.minimizer
    steps = _steps_to_return(trial, context.allowance) if steps is None else steps
    points = trial.runs.along(steps)
    return {
        "parameters": problem.parameters(lang),
        "trajectory": _trajectory(trial, steps, points),
        "final": _final(trial),
        "analysis": _analysis(trial, with_default_rate),
        "verdict": verdicts_of(trial, lang)[0],
        "curvature": _curvature(trial),
        "model": problem.fitted_model(trial.theta, trial.cost),
        "best_model": None if best is None else problem.fitted_model(best, trial.minimum),
        "prediction": _prediction(trial, points.theta[:, 0]),
        "findings": findings_of(trial, lang) if with_findings else [],
        "details": details_of(trial, steps, points, context.allowance) if trial.experiment.details else None,
        "table_digest": problem.data.digest if problem.data else None,
    }


def _steps_to_return(trial: Trial, allowance: Allowance) -> Ints:
    experiment, objective = trial.experiment, trial.problem.objective
    numbers_each = objective.dimension + 4
    if experiment.details:
        numbers_each += (
            4 * objective.dimension + 6 + (16 + min(trial.plan.batches.size, SHOWN_ROWS) if trial.plan.batches else 0)
        )
    if experiment.at:
        steps = np.unique(np.array(experiment.at, dtype=np.int64))
        steps = steps[steps <= trial.end]
    else:
        # On a large logistic table each point costs a pass over the rows.
        affordable = affordable_points(objective, SECOND / (5 if experiment.details else 3))
        # A large network's default answer is thinned further, and never refused.
        if "max_points" not in experiment.model_fields_set:
            affordable = min(affordable, LIMITS.answer_numbers // numbers_each)
        steps = thin(trial.end, max(min(experiment.max_points, affordable), 2))
    allowance.admit(3 * evaluation_effort(objective, len(steps)))
    allowance.admit_answer(len(steps) * numbers_each, "at" if experiment.at else "max_points")
    return steps


def _trajectory(trial: Trial, steps: Ints, points: Points) -> Trajectory:
    theta = points.theta[:, 0]
    trajectory: Trajectory = {
        "step": steps,
        "theta": theta,
        "cost": points.cost[:, 0],
        "gradient_norm": points.gradient_norm[:, 0],
        "excess_cost": None if trial.minimizer is None else points.excess[:, 0],
    }
    if theta.shape[1] > 2:
        trajectory["position"] = trial.problem.plane(trial.experiment.plane).position(theta)
    if trial.plan.batches:
        trajectory["epoch"] = steps / trial.plan.batches.per_epoch
    if trial.plan.held_out_cost and len(steps):
        trajectory["validation_cost"] = trial.plan.held_out_cost(theta)
    return trajectory


def _final(trial: Trial) -> Final:
    runs, ends, quadratic = trial.runs, trial.runs.ends_points, trial.problem.objective.quadratic
    # Far along an escape, the slope is lost in rounding and can look like zero.
    is_rounding = trial.fate.reason in (Reason.CLIMBING, Reason.FALLING)
    slope, known = ends.gradient_norm[1, 0], trial.minimizer is not None
    return {
        **finals_of(trial)[0],
        "gradient_norm": slope,
        "reached_at": _arrival(trial),
        "distance": ends.distance[1, 0] if known else np.nan,
        "distance_bound": slope / quadratic.extremes[1] if quadratic and quadratic.has_minimum else np.nan,
        "point": KINDS[runs.goal.kind[0]] if runs.stationary[0] and not is_rounding else None,
        "noise_radius": runs.noise_radius(0) if known else np.nan,
        "best_validation_step": _best_validation_step(trial),
        "sharpness": trial.trainings[0].sharpness if trial.trainings else np.nan,
    }


def _curvature(trial: Trial) -> Curvature | None:
    if not trial.trainings:
        return None
    found = trial.trainings[0].log.curvatures
    return {"step": found.step, "value": found.value, "limit": found.limit, "is_scaled": is_scaled(trial.plan)}


def _arrival(trial: Trial) -> int | None:
    if not trial.reached:
        return None
    if trial.stopped_by is StoppedBy.REACHED and not trial.plan.until_reached:
        return trial.end
    step = int(trial.runs.arrivals[0])
    return step if step >= 0 else trial.end


def _best_validation_step(trial: Trial) -> int | None:
    """Exact when `patience` watched every step, or the run is short."""
    if trial.plan.patience and trial.stopped_by is StoppedBy.PATIENCE:
        return trial.end - trial.plan.patience
    if trial.held_out_costs is None:
        return None
    steps, costs = trial.held_out_costs
    return int(steps[costs.argmin()])


def _analysis(trial: Trial, with_default_rate: bool) -> Analysis:
    theory, objective, is_plain = trial.theory, trial.problem.objective, trial.plan.method.is_plain
    quadratic, envelope = objective.quadratic, objective.envelope
    point = trial.theta if trial.minimizer is None else trial.minimizer
    eigenvalues = np.full(1, np.nan) if trial.problem.network else objective.eigenvalues_at(point)
    has_spectrum, has_factors = np.isfinite(eigenvalues).all(), is_plain and trial.plan.has_theorem
    knows_default = with_default_rate or trial.experiment.optimizer.learning_rate is None
    return {
        **analyses_of(trial)[0],
        "schedule_length": trial.rate * trial.plan.schedule.length_from(0),
        "safe_learning_rate": theory.safe_rate[0],
        "default_learning_rate": trial.default_rate if knows_default else np.nan,
        "eigenvalues": eigenvalues if has_spectrum else None,
        "hessian": _hessian(objective, point) if has_spectrum and len(point) <= LIMITS.parameters else None,
        "factors": 1 - snap(trial.rate * eigenvalues, quadratic.tolerance) if quadratic and has_factors else None,
        "condition": condition_of(quadratic) if quadratic else _local_condition(eigenvalues),
        "direct_learning_rate": theory.limit[0] / 2 if is_plain and not trial.plan.is_noisy else np.nan,
        "best_pair": theory.best_pair,
        "minimizer": trial.minimizer,
        "minimum": trial.minimum,
        "flat_directions": envelope.dimension - envelope.rank if envelope else None,
    }


def _hessian(objective: Objective, point: Array) -> Array:
    hessian = objective.hessian(point)
    entries = np.abs(hessian)
    sizes = np.sqrt(entries.diagonal())
    return np.where(entries < _REBUILT_ERROR * sizes[:, None] * sizes, 0.0, hessian)


def _local_condition(eigenvalues: Array) -> float:
    positive = eigenvalues[eigenvalues > 0]
    return float(positive[0] / positive[-1]) if len(positive) and (eigenvalues >= 0).all() else np.nan


def _prediction(trial: Trial, thetas: Array) -> Prediction | None:
    asked, problem = trial.experiment.predict, trial.problem
    if asked is None:
        return None
    if problem.data is None:
        raise InputError("request.needs_rows", ("predict",), name="predict")
    names, (low, high) = problem.data.rows.features, problem.data.feature_ranges
    with under("predict"):
        row = problem.data.row_of(asked)
    return {
        "by_step": problem.predict(row, thetas)[:, 0],
        "final": problem.predict(row, trial.theta)[0],
        "best": np.nan if trial.minimizer is None else problem.predict(row, trial.minimizer)[0],
        "extrapolates": [name for name, out in zip(names, (row[0] < low) | (row[0] > high), strict=True) if out],
    }
