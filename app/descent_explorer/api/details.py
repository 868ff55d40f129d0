"""What the page's side views draw, beside the trajectory."""

from itertools import islice
from typing import cast

import numpy as np

from descent_explorer import work
from descent_explorer.analysis.trial import Trial
from descent_explorer.api.encoding import check_answer_size, listed, rounded
from descent_explorer.api.schema.descent import Details, Line
from descent_explorer.engine.arrays import Array, Ints, length
from descent_explorer.engine.batches import Batches
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.base import RowObjective, evaluation_work
from descent_explorer.engine.optimizers import LineSearch
from descent_explorer.engine.runs import Points
from descent_explorer.engine.stationary import curvatures
from descent_explorer.engine.survey import grid_points
from descent_explorer.pictures.contours import zero_lines
from descent_explorer.problems.plane import Box, Plane
from descent_explorer.problems.regression import Regression

_FAN_BATCHES = 8


def theory_line(first_excess: Array, gap: Array, steps: Ints) -> Array:
    """(J(θ⁰) − J*)·ρ²ᵏ."""
    line: Array = first_excess * np.exp(2 * steps * np.log1p(-gap).clip(-800, 800))
    return line


def details_of(trial: Trial, steps: Ints, points: Points) -> Details | None:
    if not len(steps):
        return None
    problem, plan, bowl = trial.problem, trial.plan, trial.problem.quadratic
    theta = points.theta[:, 0]
    if bowl and points.modes is not None and bowl.slope is None:
        gradient = (bowl.eigenvalues * points.modes[:, 0]) @ bowl.vectors.T
    else:
        work.spend(evaluation_work(problem.objective, len(steps)))
        gradient = problem.objective.gradient(theta)
    rates = trial.rate * plan.schedule.shares(steps, plan.steps)
    update = -rates[:, None] * gradient
    if isinstance(trial.runs, Loop):
        update = trial.runs.history[steps + 1, 0] - theta
    if isinstance(plan.method, LineSearch):
        rates = length(update) / length(gradient)
    details: Details = {"gradient": listed(gradient), "update": listed(update), "learning_rate": listed(rates)}
    if trial.minimizer is not None:
        details["distance"] = listed(points.distance[:, 0])
    if bowl and points.modes is not None:
        details["modes"] = listed(points.modes[:, 0])
        if bowl.has_minimum:
            details["distance_bound"] = listed(points.gradient_norm[:, 0] / bowl.extremes[1])
    elif problem.formula:
        details["curvature"] = listed(curvatures(problem.objective, theta)[0])
    if np.isfinite(trial.theory.gap[0] + trial.theory.limit[0]):
        details["predicted_excess"] = listed(theory_line(trial.runs.ends_points.excess[0], trial.theory.gap, steps))
        details["rho_curve"] = trial.theory.rho_curves()[0]
    if regression := problem.regression:
        details["model"] = listed(regression.design.in_data_units(theta))
        if regression.model == "logistic" and len(regression.rows.features) == 2:
            details["boundary"] = _boundaries(regression, theta)
        if plan.batches:
            details["batch_rows"] = _batch_rows(regression, plan.batches, steps)
            details["fan"] = listed(rounded(_fan(trial, plan.batches, theta) * rates[:, None, None], 4))
    return details


def _boundaries(regression: Regression, thetas: Array) -> list[list[Line]]:
    design = regression.design
    degree, columns = design.table.degree, design.table.columns
    box = Box.around(np.array([columns.low[::degree], columns.high[::degree]]), 0.1)
    x, y = box.axes(2 if degree == 1 else 30)
    rows = design.expand(grid_points([x, y]).reshape(-1, 2))
    scores = ((rows @ theta).reshape(len(y), len(x)) for theta in thetas)
    boundaries = [zero_lines(x, y, score) for score in scores]
    check_answer_size(sum(line.size for lines in boundaries for line in lines), "max_points")
    return [[listed(rounded(line, 6)) for line in lines] for lines in boundaries]


def _batch_rows(regression: Regression, batches: Batches, steps: Ints) -> list[list[int]]:
    selection, last = regression.rows, int(steps[-1])
    work.spend(last * (0.5 + 0.02 * batches.size) + 0.02 * batches.rows + len(steps) * 3)
    place = np.full(len(selection.kept), -1)
    place[selection.shown] = np.arange(len(selection.shown))
    place, wanted = place[~selection.held_out], set(steps.tolist())
    chosen = (place[rows] for step, rows in enumerate(islice(batches, last + 1)) if step in wanted)
    return [places[places >= 0].tolist() for places in chosen]


def _fan(trial: Trial, batches: Batches, thetas: Array) -> Array:
    """Minus the gradient of the first few batches at each point, in the drawing plane."""
    objective = cast(RowObjective, trial.problem.objective)
    each = len(thetas) * batches.size * (0.02 + 0.001 * objective.dimension)
    # Few batches of a large table are drawn; their gradients hardly differ anyway.
    count = min(_FAN_BATCHES, batches.per_epoch, work.fitting(0.03, each))
    work.spend(count * each)
    fan = np.reshape(
        [objective.batch_gradient(thetas, rows) for rows in islice(batches, count)], (count, *thetas.shape)
    )
    return -Plane(trial.problem, trial.experiment.plane).direction(fan.swapaxes(0, 1))
