"""What the page's side views draw, beside the trajectory."""

from itertools import islice

import numpy as np

from descent_explorer.analysis.effort import SECOND, affordable_points
from descent_explorer.analysis.trial import Trial
from descent_explorer.api.allowance import Allowance
from descent_explorer.api.schema.descent import Details
from descent_explorer.engine.arrays import UNDERFLOWING_LOG, Array, Ints, length, rounded
from descent_explorer.engine.batches import Batches
from descent_explorer.engine.objectives.base import Rows
from descent_explorer.engine.runs import Points
from descent_explorer.engine.step_parts import parts_at
from descent_explorer.engine.survey import grid_points
from descent_explorer.pictures.contours import zero_lines
from descent_explorer.problems.data import Data
from descent_explorer.problems.plane import Box

_FAN_BATCHES = 8  # more arrows would hide each other


def theory_line(first_excess: Array, gap: Array, steps: Ints) -> Array:
    """(J(θ⁰) − J*)·ρ²ᵏ."""
    line: Array = first_excess * np.exp(2 * steps * np.log1p(-gap).clip(-UNDERFLOWING_LOG, UNDERFLOWING_LOG))
    return line


def details_of(trial: Trial, steps: Ints, points: Points, allowance: Allowance) -> Details | None:
    if not len(steps):
        return None
    problem, plan, objective, data = trial.problem, trial.plan, trial.problem.objective, trial.problem.data
    theta, quadratic = points.theta[:, 0], objective.quadratic
    modes = None if points.modes is None else points.modes[:, 0]
    gradient = quadratic.gradient_of(modes) if quadratic and modes is not None else objective.gradient(theta)
    update, rates = trial.runs.moves(steps[:, None])[:, 0], trial.rate * plan.schedule.shares(steps)
    if plan.method.chooses_rate:
        rates = length(update) / length(gradient)
    details: Details = {"gradient": gradient, "update": update, "learning_rate": rates}
    if trial.experiment.arrows:
        _add_arrows(details, trial, steps)
    if trial.minimizer is not None:
        details["distance"] = points.distance[:, 0]
    if quadratic and modes is not None:
        details["modes"] = modes
        if quadratic.has_minimum:
            details["distance_bound"] = points.gradient_norm[:, 0] / quadratic.extremes[1]
    elif problem.terrain:
        details["curvature"] = objective.eigenvalues_at(theta)
    if np.isfinite(trial.theory.best_rate[0]):
        details["predicted_excess"] = theory_line(trial.runs.ends_points.excess[0], trial.theory.gap, steps)
    if not plan.schedule.is_constant and np.isfinite(gaps := trial.theory.gaps(rates)).all():
        details["rho"] = 1 - gaps.min(axis=0)
    if plan.relative_decrease:
        details["relative_change"] = np.abs(objective.cost(theta + update) / points.cost[:, 0] - 1)
    if curves := trial.theory.rho_curves():
        details["rho_curve"] = curves[0]
    if data and (model := problem.in_data_units(theta)) is not None:
        details["model"] = model
        if (score := problem.score(theta, points.cost[:, 0])) is not None:
            details["score"] = score
        if data.has_class_plane:
            details["boundary"] = boundaries_of(data, theta, allowance, "max_points")
    if data and plan.batches and objective.rows:
        details["batch_rows"] = _batch_rows(data, plan.batches, steps)
        details["fan"] = list(rounded(_fan(trial, objective.rows, plan.batches, theta) * rates[:, None, None], 4))
    return details


def _add_arrows(details: Details, trial: Trial, steps: Ints) -> None:
    in_plane = trial.problem.plane(trial.experiment.plane).direction
    details["gradient_arrow"], details["step_arrow"] = in_plane(details["gradient"]), in_plane(details["update"])
    if not (parts := parts_at(trial.plan, steps)):
        return
    details["pull_arrow"] = in_plane(np.array([part.pull for part in parts]))
    if parts[0].momentum is not None:
        details["momentum_arrow"] = in_plane(np.array([part.momentum for part in parts]))
    if parts[0].scales is not None:
        details["scales"] = np.array([part.scales for part in parts])


def boundaries_of(data: Data, thetas: Array, allowance: Allowance, field: str) -> list[list[Array]]:
    """The lines between two classes, at each θ. If they are too long, the refusal names `field`."""
    x, y = Box.around(data.feature_ranges, margin=0.1).axes(2 if data.degree == 1 else 30)
    rows = data.design.expand(grid_points([x, y]).reshape(-1, 2))
    scores = ((rows @ theta).reshape(len(y), len(x)) for theta in thetas)
    boundaries = [[rounded(line, 6) for line in zero_lines(x, y, score)] for score in scores]
    allowance.admit_answer(sum(line.size for lines in boundaries for line in lines), field)
    return boundaries


def _batch_rows(data: Data, batches: Batches, steps: Ints) -> list[Ints]:
    selection, last = data.rows, int(steps[-1])
    place = np.full(len(selection.kept), -1)
    place[selection.shown] = np.arange(len(selection.shown))
    place, wanted = place[~selection.held_out], set(steps.tolist())
    chosen = (place[rows] for step, rows in enumerate(islice(batches, last + 1)) if step in wanted)
    return [places[places >= 0] for places in chosen]


def _fan(trial: Trial, rows: Rows, batches: Batches, thetas: Array) -> Array:
    """Minus the gradient of the first few batches at each point, in the drawing plane."""
    # Few batches of a large table are drawn; their gradients hardly differ anyway.
    affordable = affordable_points(trial.problem.objective, SECOND / 4) * batches.per_epoch // len(thetas)
    count = min(_FAN_BATCHES, batches.per_epoch, affordable)
    fan = np.reshape([rows.batch_gradient(thetas, batch) for batch in islice(batches, count)], (count, *thetas.shape))
    return -trial.problem.plane(trial.experiment.plane).direction(fan.swapaxes(0, 1))
