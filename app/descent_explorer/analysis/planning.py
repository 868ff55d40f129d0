"""From an experiment to the engine's plan, with the defaults that the request left open."""

from dataclasses import replace
from typing import cast

import numpy as np

from descent_explorer import work
from descent_explorer.api.schema.requests import Experiment
from descent_explorer.engine.arrays import Array, length
from descent_explorer.engine.batches import Batches
from descent_explorer.engine.closed_form import ClosedForm
from descent_explorer.engine.loop import Loop, kept_step_work
from descent_explorer.engine.objectives.base import RowObjective
from descent_explorer.engine.objectives.logistic import Logistic
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.optimizers import METHODS, Hyperparameters, Method
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.schedules import Schedule
from descent_explorer.engine.stationary import curvatures
from descent_explorer.engine.survey import grid_points
from descent_explorer.engine.theory import PlainTheory, Scalars
from descent_explorer.engine.verdict import flat_beta
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.problems.base import Prepared
from descent_explorer.problems.plane import Plane

_OPEN_EPOCHS = 100
_OPEN_COSINE_STEPS = 1000


def plan_for(
    experiment: Experiment, problem: Prepared, rates: Array | None = None, momenta: Array | None = None
) -> Plan:
    """One run, or one for each of `rates`, of `momenta`, or of the problem's own rows of eigenvalues."""
    optimizer, stop = experiment.optimizer, experiment.stop
    momentum = optimizer.momentum if momenta is None else momenta[:, None] if len(momenta) > 1 else float(momenta[0])
    hyper = Hyperparameters(momentum, optimizer.betas, optimizer.alpha, optimizer.eps)
    method = METHODS[optimizer.method](problem.objective, hyper)
    batches = _batches(experiment, problem, method)
    if rates is None:
        rates = np.atleast_1d(optimizer.learning_rate or default_rate(problem, method, batches, optimizer.headroom))
    curvature = problem.quadratic.extremes[0] if problem.quadratic else 0
    rates = rates * np.ones(np.broadcast(rates, flat_beta(method), curvature).shape)
    schedule = optimizer.schedule
    plan = Plan(
        method,
        rates,
        np.tile(problem.start, (len(rates), 1)),
        0,
        Schedule(schedule.kind, schedule.decay, schedule.factor, schedule.every),
        batches,
        gradient_norm=stop.gradient_norm,
        relative_decrease=stop.relative_decrease,
        patience=stop.patience,
        held_out_cost=problem.regression.held_out_cost if problem.regression else None,
    )
    return _with_length(plan, experiment)


def execute(plan: Plan) -> Runs:
    return ClosedForm(plan, cast(Quadratic, plan.method.objective)) if has_closed_form(plan) else Loop(plan)


def has_closed_form(plan: Plan) -> bool:
    return plan.has_theorem and type(plan.method) is Method and plan.patience is None


def _batches(experiment: Experiment, problem: Prepared, method: Method) -> Batches | None:
    batch = experiment.batch
    if batch is None:
        return None
    if problem.regression is None:
        raise InputError("request.needs_rows", ("batch",), name="batch")
    rows = problem.regression.design.rows
    if batch.size >= rows:
        return None
    if not method.takes_batches:
        raise InputError("request.no_batches", ("batch",), method=experiment.optimizer.method)
    return Batches(rows, batch.size, batch.shuffle, batch.seed)


def _with_length(plan: Plan, experiment: Experiment) -> Plan:
    per_epoch = plan.batches.per_epoch if plan.batches else 1
    steps = experiment.steps if experiment.epochs is None else experiment.epochs * per_epoch
    closed, last_asked = has_closed_form(plan), max(experiment.at or [0])
    limit = LIMITS.closed_form_steps if closed else LIMITS.loop_steps
    if steps is not None and last_asked > steps:
        raise InputError("request.at_past_end", ("at",), step=last_asked, last=steps)
    if max(steps or 0, last_asked) > limit:
        field = "at" if steps is None else "steps" if experiment.epochs is None else "epochs"
        raise InputError("request.too_many_steps", (field,), needed=steps or last_asked, limit=limit)
    if steps is not None:
        return replace(plan, steps=steps)
    # A tolerance that the request sets is not cut short by ours.
    until_reached = None if plan.gradient_norm or plan.relative_decrease else last_asked
    return replace(plan, steps=max(limit if closed else open_steps(plan), last_asked), until_reached=until_reached)


def open_steps(plan: Plan) -> int:
    """How long the loop runs, at most, when the request does not say."""
    limit = min(LIMITS.open_loop_steps, work.fitting(0.2, kept_step_work(plan) + plan.method.extra_work()))
    if plan.batches:
        return min(limit, _OPEN_EPOCHS * plan.batches.per_epoch)
    return min(limit, _OPEN_COSINE_STEPS) if plan.schedule.kind == "cosine" else limit


def highest_rate(objective: Quadratic, theory: PlainTheory, beta: Scalars) -> Array:
    """Just clear of the limit, with which the best step merges in floating point when κ is huge."""
    return theory.limit(beta) / objective.extremes[0] * (1 - 4 * objective.tolerance)


def best_rate(objective: Quadratic, theory: PlainTheory, beta: Scalars) -> Array:
    return np.minimum(theory.best_rate(*objective.extremes, beta), highest_rate(objective, theory, beta))


def default_rate(problem: Prepared, method: Method, batches: Batches | None, headroom: float) -> Scalars:
    """The best fixed step where theory gives one, else a safe one."""
    objective, bowl = problem.objective, problem.bowl
    if problem.quadratic and bowl and bowl.has_minimum and bowl.curved.any() and method.theory and not batches:
        beta = flat_beta(method)
        return np.minimum(
            best_rate(bowl, method.theory, beta), (1 - headroom) * highest_rate(bowl, method.theory, beta)
        )
    if bowl:
        curvature = float(np.abs(bowl.eigenvalues).max()) * (1 if bowl.has_minimum else 4)
        centre = cast(Quadratic | Logistic, objective).nearest_centre(problem.start)
        distance = float(np.nan_to_num(np.abs(centre - problem.start).max()))
    else:
        curvature, distance = _formula_scales(problem)
    if batches:
        # The expected curvature of a batch lies between the whole table's and the worst row's.
        curvature = 2 * (curvature + (cast(RowObjective, objective).row_curvature() - curvature) / batches.size)
    rate = method.safe_rate(curvature or 10.0, distance or 1.0)
    return float(f"{np.clip(rate, 1e-300, 1e300):.2g}")


def _formula_scales(problem: Prepared) -> tuple[float, float]:
    """The curvature that a descent from the start is likely to meet, and how far it may have to go."""
    objective, start = problem.objective, problem.start
    box = Plane(problem, None).window()[0]
    points = grid_points(box.axes(81 if len(start) == 1 else 15)).reshape(-1, len(start))
    points = np.vstack([start, points[objective.cost(points) <= objective.cost(start)]])
    bends = np.abs(curvatures(objective, points)[0]).max(axis=-1)
    bends = np.where(np.isfinite(bends), bends, 0)
    distance = float(box.sides.max()) / 4
    # A quantile, since beside a pole the maximum is unbounded. The slope keeps the first step inside the window.
    slope = float(length(objective.gradient(start)))
    return max(float(bends[0]), float(np.quantile(bends, 0.9)), 2 * slope / distance), distance
