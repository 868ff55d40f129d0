"""The answer of one descent."""

import numpy as np

from descent_explorer import work
from descent_explorer.analysis.findings import findings_of
from descent_explorer.analysis.theory import condition_of
from descent_explorer.analysis.trial import Trial
from descent_explorer.analysis.wording import describe
from descent_explorer.api.details import details_of
from descent_explorer.api.encoding import check_answer_size, figure, listed, whole
from descent_explorer.api.fit import fitted_model, prediction
from descent_explorer.api.schema.descent import Analysis, Descent, Final, Trajectory
from descent_explorer.api.schema.requests import Experiment
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.objectives.base import evaluation_work
from descent_explorer.engine.objectives.logistic import Logistic
from descent_explorer.engine.optimizers import Method
from descent_explorer.engine.runs import Points
from descent_explorer.engine.stationary import KINDS, curvatures
from descent_explorer.engine.theory import snap
from descent_explorer.engine.thinning import thin
from descent_explorer.engine.verdict import REASONS
from descent_explorer.problems.plane import Plane
from descent_explorer.problems.regression import SHOWN_ROWS


def descend(experiment: Experiment, lang: str) -> Descent:
    trial = Trial(experiment)
    problem, regression = trial.problem, trial.problem.regression
    steps = _steps_to_return(trial)
    points = trial.runs.at(steps[:, None])
    trajectory = _trajectory(trial, steps, points)
    outcome, pattern = REASONS[trial.reason]
    words = describe(trial.runs, trial.theory, [trial.reason], lang)[0]
    model = best_model = None
    if regression:
        model = fitted_model(regression, trial.theta, trial.cost)
        if trial.minimizer is not None:
            best_model = fitted_model(regression, trial.minimizer, _minimum(trial))
    return {
        "parameters": problem.parameters(lang),
        "trajectory": trajectory,
        "final": _final(trial),
        "analysis": _analysis(trial),
        "verdict": {"outcome": outcome, "pattern": pattern, "basis": trial.plan.basis, **words},
        "model": model,
        "best_model": best_model,
        "prediction": prediction(trial, points.theta[:, 0]),
        "findings": findings_of(trial, lang),
        "details": details_of(trial, steps, points) if experiment.details else None,
        "table_digest": regression.digest if regression else None,
    }


def _steps_to_return(trial: Trial) -> Ints:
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
        affordable = work.fitting(0.12, (5 if experiment.details else 3) * evaluation_work(objective, 1000) / 1000)
        steps = thin(trial.end, max(min(experiment.max_points, affordable), 2))
    check_answer_size(len(steps) * numbers_each, "at" if experiment.at else "max_points")
    work.spend(300 + 0.15 * len(steps) * numbers_each)
    return steps


def _trajectory(trial: Trial, steps: Ints, points: Points) -> Trajectory:
    theta = points.theta[:, 0]
    trajectory: Trajectory = {
        "step": steps.tolist(),
        "theta": listed(theta),
        "cost": listed(points.cost[:, 0]),
        "gradient_norm": listed(points.gradient_norm[:, 0]),
        "excess_cost": None if trial.minimizer is None else listed(points.excess[:, 0]),
    }
    if theta.shape[1] > 2:
        trajectory["position"] = listed(Plane(trial.problem, trial.experiment.plane).position(theta))
    if trial.plan.batches:
        trajectory["epoch"] = (steps / trial.plan.batches.per_epoch).tolist()
    if trial.plan.held_out_cost and len(steps):
        work.spend(evaluation_work(trial.problem.objective, len(steps)))
        trajectory["validation_cost"] = listed(trial.plan.held_out_cost(theta))
    return trajectory


def _final(trial: Trial) -> Final:
    runs, ends, bowl = trial.runs, trial.runs.ends_points, trial.problem.quadratic
    slope, known = float(ends.gradient_norm[1, 0]), trial.minimizer is not None
    return {
        "step": trial.end,
        "theta": trial.theta.tolist(),
        "cost": trial.cost,
        "gradient_norm": slope,
        "stopped_by": trial.stopped_by,
        "reached": trial.reached,
        "reached_at": _arrival(trial),
        "cost_ratio": figure(ends.cost[1, 0] / ends.cost[0, 0]),
        "distance": figure(ends.distance[1, 0]) if known else None,
        "distance_bound": figure(slope / bowl.extremes[1]) if bowl and bowl.has_minimum else None,
        "point": KINDS[runs.goal.kind[0]] if runs.stationary[0] else None,
        "noise_radius": figure(runs.noise_radius(0)) if known else None,
        "best_validation_step": _best_validation_step(trial),
    }


def _arrival(trial: Trial) -> int | None:
    if not trial.reached:
        return None
    if trial.stopped_by == "reached" and not trial.plan.until_reached:
        return trial.end
    step = int(trial.runs.arrivals[0])
    return step if step >= 0 else trial.end


def _best_validation_step(trial: Trial) -> int | None:
    """Exact when `patience` watched every step, or the run is short."""
    if trial.plan.patience and trial.stopped_by == "patience":
        return trial.end - trial.plan.patience
    if trial.held_out_costs is None:
        return None
    steps, costs = trial.held_out_costs
    return int(steps[costs.argmin()])


def _minimum(trial: Trial) -> float:
    if trial.minimizer is None:
        return np.nan
    bowl = trial.problem.quadratic
    return bowl.floor if bowl else float(trial.problem.objective.cost(trial.minimizer))


def _analysis(trial: Trial) -> Analysis:
    theory, bowl, plan = trial.theory, trial.problem.quadratic, trial.plan
    eigenvalues = bowl.eigenvalues if bowl else _local_eigenvalues(trial)
    plain = type(plan.method) is Method
    factors = None
    if bowl and plain and plan.has_theorem:
        factors = listed(1 - snap(trial.rate * eigenvalues, bowl.tolerance))
    return {
        "learning_rate": trial.rate,
        "default_learning_rate": trial.default_rate,
        "eigenvalues": listed(eigenvalues) if np.isfinite(eigenvalues).all() else None,
        "factors": factors,
        "condition": figure(condition_of(bowl) if bowl else _local_condition(eigenvalues)),
        "rho": figure(1 - theory.gap[0]),
        "one_minus_rho": figure(theory.gap[0]),
        "direct_learning_rate": figure(theory.limit[0] / 2) if plain else None,
        "max_learning_rate": figure(theory.limit[0]),
        "best_learning_rate": figure(theory.best_rate[0]),
        "best_rho": figure(1 - theory.best_gap[0]),
        "best_pair": theory.best_pair,
        "steps_needed": whole(theory.steps_needed[0]),
        "minimizer": None if trial.minimizer is None else listed(trial.minimizer),
        "minimum": figure(_minimum(trial)),
        "flat_directions": int((~trial.problem.bowl.curved).sum()) if trial.problem.bowl else None,
    }


def _local_condition(eigenvalues: Array) -> float:
    positive = eigenvalues[eigenvalues > 0]
    return float(positive[0] / positive[-1]) if len(positive) and (eigenvalues >= 0).all() else np.nan


def _local_eigenvalues(trial: Trial) -> Array:
    objective = trial.problem.objective
    values = curvatures(objective, trial.theta if trial.minimizer is None else trial.minimizer)[0]
    return np.maximum(values, 0) * objective.envelope.curved if isinstance(objective, Logistic) else values
